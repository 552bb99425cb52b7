import { readFileSync } from 'node:fs';
import { digestLines } from './digests.ts';

// The check of traces.test.ts for Stryker. It stops at the first change, and starts far sooner than vitest.

const pinned = readFileSync('model/testing/digests.txt', 'utf8').split(/(?<=\n)/);
for await (const line of digestLines()) if (line !== pinned.shift()) throw new Error(`A trace has changed: ${line}`);
