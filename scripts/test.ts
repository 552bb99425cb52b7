import { execa } from 'execa';
import { fetchBuild, publishedVersions } from '../harness/builds/cache.ts';
import { runIsolated } from './isolation.ts';

const PINNED = ['2.1.0', '2.1.201', '2.1.202', '2.1.231', '2.1.240', '2.1.300', '2.1.358', '2.1.361'];

// Everything that needs the registry comes first, since the tests run without a network.
await Promise.all([
  execa('tsx', ['scripts/build.ts'], { preferLocal: true, stdio: 'inherit' }),
  publishedVersions(),
  ...PINNED.map((version) => fetchBuild(version, () => console.error(`Fetching Claude Code ${version}`))),
]);
process.exitCode = await runIsolated('vitest', ['run', ...process.argv.slice(2)]);
