import { beforeAll, expect, test } from 'vitest';
import { simulate } from '../../model/simulate.ts';
import { judgeExpectations } from '../../spec/judging/expectations.ts';
import { agent, delegating, invoking, manifest, marketplace, skill, skillAt } from '../../spec/language/authoring.ts';
import { buildSubject } from '../build-subject.ts';

let subject;
beforeAll(async () => {
  subject = await buildSubject('2.1.358');
});

const HOLDS = { verdict: 'holds', violations: [] };
const shop = {
  ...marketplace('shop', { name: 'kit' }),
  ...manifest('shop/kit', { name: 'kit', version: '1.0.0' }),
  ...skillAt('shop/kit/skills/a'),
};
const INSTALL = [{ plugin: 'marketplace add ./shop' }, { plugin: 'install kit@shop' }];

test.concurrent('a plugin is enabled again, as in the model, and updated', async () => {
  const steps = [
    ...INSTALL,
    { plugin: 'disable kit@shop' },
    { plugin: 'enable kit@shop' },
    { say: 'hello', expect: { listed: ['kit:a'] } },
  ];
  const enabled = { title: 't', files: shop, steps };
  const update = [
    { write: manifest('shop/kit', { name: 'kit', version: '2.0.0' }), reload: false },
    { plugin: 'update kit@shop', expect: { in: 'output', count: { '2.0.0': { min: 1 } } } },
  ];
  const updated = { ...enabled, steps: [...steps, ...update] };
  expect(judgeExpectations(updated, await subject.run(updated))).toMatchObject(HOLDS);
  expect(judgeExpectations(enabled, simulate(enabled))).toMatchObject(HOLDS);
  expect(judgeExpectations(updated, simulate(updated)).reason).toContain('does not show the output');
});

test.concurrent('a plugin command that fails is an error', async () => {
  await expect(subject.run({ title: 't', steps: [{ plugin: 'install kit@nowhere' }] })).rejects.toThrow(
    'step 1: the plugin command failed',
  );
});

test.concurrent('subagents that run at once each play their own script, and a compaction stays with its subagent', async () => {
  const { events } = await subject.run({
    title: 't',
    files: { ...skill('a'), ...skill('b'), ...agent('helper') },
    steps: [
      {
        say: 'hello',
        claude: [{ parallel: [delegating('helper', 'ONE'), delegating('helper', 'TWO')] }],
        forks: { TWO: [{ skill: 'b' }, { bash: 'echo 1' }, { bash: 'echo 2', usage: 'full' }], ONE: invoking('a') },
      },
    ],
  });
  const forks = events.filter(({ kind }) => kind === 'fork');
  expect(forks.map(({ id, attached }) => [id, attached?.map(({ skill }) => skill)])).toEqual([
    ['TWO', ['b']],
    ['ONE', undefined],
  ]);
  expect(events.filter(({ fork }) => fork === 'ONE')).toMatchObject([{ name: 'Skill', outcome: 'ran' }]);
  expect(events.filter(({ kind }) => kind === 'compact')).toEqual([]);
});

test.concurrent('a script that no fork takes is an error', async () => {
  await expect(subject.run({ title: 't', steps: [{ say: 'hello', forks: { ONE: [] } }] })).rejects.toThrow(
    '1 scripted reply unused',
  );
});

const SERVER = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const results = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } },
    'tools/list': { tools: [{ name: 'ping', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text: 'PONG' }] },
  };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: results[method] ?? {} }));
});`;

test.concurrent.for(['true', 'false'])('an MCP tool is offered, with ENABLE_TOOL_SEARCH=%s', async (defers) => {
  const scenario = {
    title: 't',
    files: { 'server.cjs': SERVER },
    env: { ENABLE_TOOL_SEARCH: defers },
    args: ['--mcp-config', JSON.stringify({ mcpServers: { s: { command: 'node', args: ['server.cjs'] } } })],
    steps: [
      {
        say: 'hello',
        claude: [{ tool: 'mcp__s__ping', input: {} }],
        expect: { offered: ['mcp__s__ping'], unoffered: ['mcp__s__other'], count: { PONG: 1 } },
      },
    ],
  };
  const trace = await subject.run(scenario);
  expect(judgeExpectations(scenario, trace)).toMatchObject(HOLDS);
  expect(trace.events.find(({ kind }) => kind === 'context').tools.includes('ToolSearch')).toBe(defers === 'true');
});
