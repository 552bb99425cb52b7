import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { OWNER } from '../harness/owner.ts';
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
  writeFileSync(join(cache, '2.1.302', `lease-${OWNER}`), '');
  expect((await listed(cache, 'prune', '--cache-limit', '0.03kb')).map(({ version }) => version)).toEqual([
    '2.1.301',
    '2.1.302',
  ]);
  expect((await listed(cache, 'prune')).map(({ version }) => version)).toEqual(['2.1.302']);
});

describe('npm', () => {
  const env = () => ({ SKILL_CONFORMANCE_CACHE: scratchFolder() });

  test("fetches from the registry in the project's .npmrc, and keeps no copy of that", async () => {
    const asked = [];
    const registry = createServer((request, response) => response.writeHead(asked.push(request.url) && 404).end('{}'));
    await once(registry.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => registry.close().closeAllConnections());
    const project = scratchFolder({
      'package.json': '{}',
      '.npmrc': `registry=http://127.0.0.1:${registry.address().port}/\n`,
      'sub/file': '',
    });
    const options = { env: env(), cwd: join(project, 'sub') };
    await cli(['builds', 'fetch', '2.1.300'], options);
    expect([asked[0], readdirSync(options.env.SKILL_CONFORMANCE_CACHE)]).toEqual([
      expect.stringContaining('claude-code'),
      [],
    ]);
  });

  test('says when a build is too new for min-release-age', async () => {
    const path = fakeNpm(
      'printf "npm error code ETARGET\\nnpm error notarget No matching version found with a date before 1/1/2027.\\n" >&2; exit 1',
    );
    expect((await cli(['builds', 'fetch', '2.1.300'], { env: env(), path })).stderr).toContain('`min-release-age`');
  });

  test('knows the tag stable, and offline says which builds are cached', async () => {
    const options = { env: env() };
    const tagging = scratchFolder({
      npm: `#!/bin/sh\n[ "$3" = dist-tags.stable ] && echo 2.1.300 && exit\nexec ${fakeNpm()}/npm "$@"`,
    });
    expect((await cliJson(['builds', 'fetch', 'stable'], { ...options, path: tagging })).builds).toMatchObject([
      { version: '2.1.300' },
    ]);
    const offline = scratchFolder({ npm: '#!/bin/sh\necho "npm error code ENOTFOUND" >&2; exit 1' });
    expect((await cli(['check', '--on', 'latest', '--rule', 'dedup'], { ...options, path: offline })).stderr).toContain(
      'cannot be reached (ENOTFOUND); these are cached: 2.1.300',
    );
  });
});
