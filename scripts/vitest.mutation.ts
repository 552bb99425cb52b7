import { defineConfig } from 'vitest/config';

// Stryker runs these once for each mutant, so they are the tests that need no build.
export default defineConfig({ test: { root: '.', include: ['model/simulate.test.ts', 'model/traces.test.ts'] } });
