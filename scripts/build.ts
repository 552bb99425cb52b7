import { copyFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { type BuildOptions, build } from 'esbuild';
import { execa } from 'execa';

const folderOf = (name: string): string => dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));
const BUNDLED = ['yaml', 'semver'];

rmSync('dist', { recursive: true, force: true });

const FOR_NODE: BuildOptions = {
  outdir: 'dist',
  bundle: true,
  packages: 'external',
  // Loading their many files takes each thread 35 ms, and these copies a fifth of that.
  alias: { yaml: join(folderOf('yaml'), 'browser/index.js'), semver: folderOf('semver') },
  platform: 'node',
  format: 'esm',
  target: 'node20',
  logLevel: 'warning',
};
const bundle = build({
  ...FOR_NODE,
  entryPoints: {
    main: 'cli/main.ts',
    api: 'cli/api.ts',
    vitest: 'cli/vitest.ts',
    'fuzz-worker': 'properties/fuzz/worker.ts',
  },
  // Each command loads only its own part.
  splitting: true,
});
// It lives for a fraction of a second, and starts sooner from one file.
const replayWorker = build({ ...FOR_NODE, entryPoints: { 'replay-worker': 'inspect/replay/worker.ts' } });
const pageScript = build({
  entryPoints: ['reports/html/client/page.js'],
  outdir: 'dist',
  bundle: true,
  minify: true,
  logLevel: 'warning',
});
const types = process.argv.includes('--no-types')
  ? undefined
  : execa('tsc', ['-p', 'tsconfig.types.json'], { preferLocal: true, stdio: 'inherit' });
await Promise.all([bundle, replayWorker, pageScript, types]);
for (const name of BUNDLED) copyFileSync(join(folderOf(name), 'LICENSE'), `dist/LICENSE.${name}.txt`);
