import { rmSync } from 'node:fs';
import { build } from 'esbuild';
import { execa } from 'execa';

rmSync('dist', { recursive: true, force: true });

const bundle = build({
  entryPoints: {
    main: 'cli/main.ts',
    api: 'cli/api.ts',
    'fuzz-worker': 'properties/fuzz/worker.ts',
    'replay-worker': 'properties/replay/worker.ts',
  },
  outdir: 'dist',
  bundle: true,
  // Each command loads only its own part.
  splitting: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  target: 'node20',
  logLevel: 'warning',
});
const types = process.argv.includes('--no-types')
  ? undefined
  : execa('tsc', ['-p', 'tsconfig.types.json'], { preferLocal: true, stdio: 'inherit' });
await Promise.all([bundle, types]);
