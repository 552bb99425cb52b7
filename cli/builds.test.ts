import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fakeNpm } from '../harness/testing/fake-builds.ts';
import { scratchFolder } from '../harness/testing/scratch.ts';
import { cli, cliJson, written } from './testing/run-cli.ts';

const fetching = (cache, npm, version = '2.1.300') =>
  cli(['builds', 'fetch', version], { env: { SKILL_CONFORMANCE_CACHE: cache }, path: npm });
const listed = async (cache, ...args) =>
  (await cliJson(['builds', ...args], { env: { SKILL_CONFORMANCE_CACHE: cache } })).builds;

test('two runs may fetch one build at once', async () => {
  const [cache, meeting] = [scratchFolder(), scratchFolder()];
  // Each download goes on only when both have begun.
  const npm = fakeNpm(`touch ${meeting}/$$; until set -- "$1" "$2" ${meeting}/*; [ $# = 4 ]; do :; done`);
  const runs = await Promise.all([fetching(cache, npm), fetching(cache, npm)]);
  expect(runs.map(({ exitCode }) => exitCode)).toEqual([0, 0]);
  expect(readdirSync(cache)).toEqual(['2.1.300']);
});

test('an interrupted download is never taken for a build, and the next one clears it away', async () => {
  const [cache, pidFile] = [scratchFolder(), join(scratchFolder(), 'pid')];
  const run = fetching(cache, fakeNpm(`echo $$ > ${pidFile}; exec sleep 600`));
  const pid = Number(await written(pidFile));
  run.kill('SIGKILL');
  process.kill(pid);
  await run;
  expect(await listed(cache)).toEqual([]);
  await fetching(cache, fakeNpm());
  expect(readdirSync(cache)).toEqual(['2.1.300']);
});

test('a damaged build is fetched again', async () => {
  const cache = scratchFolder();
  await fetching(cache, fakeNpm());
  const [{ path }] = await listed(cache);
  writeFileSync(path, 'half');
  expect(await listed(cache)).toEqual([]);
  await fetching(cache, fakeNpm());
  expect(readFileSync(path, 'utf8')).toBe('a-whole-build\n');
});

test('pruning takes the least recently used, and spares a build that another run is using', async () => {
  const cache = scratchFolder();
  for (const version of ['2.1.302', '2.1.300', '2.1.301']) await fetching(cache, fakeNpm(), version);
  writeFileSync(join(cache, '2.1.302', `lease-${process.pid}`), '');
  expect((await listed(cache, 'prune', '--cache-limit', '0.03kb')).map(({ version }) => version)).toEqual([
    '2.1.301',
    '2.1.302',
  ]);
  expect((await listed(cache, 'prune')).map(({ version }) => version)).toEqual(['2.1.302']);
});
