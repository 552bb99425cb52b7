import { fetchBuild } from '../builds/cache.ts';
import { packageOf } from '../builds/registry.ts';
import { scratchFile, scratchFolder } from './scratch.ts';

const VERSION_ANSWER = 'case "$*" in *--version*) echo "2.1.358 (Claude Code)"; exit;; esac';

/** An executable that claims to be Claude Code, and then runs `script`. */
export function impostor(script) {
  return scratchFile('claude', `#!/bin/sh\n${VERSION_ANSWER}\n${script}\n`);
}

/** A wrapper around a real build that passes each request through `rewrite`, on its way to the scripted API. */
export async function tamperingWrapper(rewrite, version = '2.1.358') {
  const { path } = await fetchBuild(version);
  return scratchFile(
    'wrapper.mjs',
    `import { spawn } from 'node:child_process';
    import { createServer, request } from 'node:http';
    import { text } from 'node:stream/consumers';
    const api = process.env.ANTHROPIC_BASE_URL;
    const relay = createServer(async (incoming, outgoing) => {
      const body = (${rewrite})(await text(incoming));
      request(api + incoming.url, { method: incoming.method }, (reply) => reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers))).on('error', () => {}).end(body);
    }).listen(0, '127.0.0.1', () => {
      const env = { ...process.env, ANTHROPIC_BASE_URL: 'http://127.0.0.1:' + relay.address().port };
      spawn(${JSON.stringify(path)}, process.argv.slice(2), { env, stdio: 'inherit' }).on('exit', (code) => process.exit(code));
    });
    process.on('SIGTERM', () => {});`,
  );
}

/** A stand-in for npm that "installs" a small file, after running `before`. */
export function fakeNpm(before = '') {
  const { name, entry } = packageOf('2.1.300');
  const script = `#!/bin/sh
[ "$1" = prefix ] && pwd && exit
while [ "$1" != --prefix ]; do shift; done
mkdir -p "$2/node_modules/${name}"
${before}
echo a-whole-build > "$2/node_modules/${name}/${entry}"`;
  return scratchFolder({ npm: script });
}
