import { parentPort, workerData } from 'node:worker_threads';
import { modelSubject } from '../../model/subject.ts';
import { type Bounds, noFindings, search } from './search.ts';

const { version, bounds, counter } = workerData as { version?: string; bounds: Bounds; counter: Int32Array };
const findings = noFindings();
await search(
  { subject: modelSubject(version) },
  bounds,
  () => Atomics.add(counter, 0, 1),
  findings,
  () => {},
);
parentPort?.postMessage(findings);
