import { capped, compact, tokensIn } from '../../model/session/compaction.ts';
import { admit } from '../../model/session/dedup.ts';
import { standingMemory } from '../../model/session/memory.ts';
import { PARTS } from '../../model/session/parts.ts';
import { NO_GRANTS, permit } from '../../model/session/permissions.ts';
import { isFull } from '../../model/session/window.ts';
import { simulate } from '../../model/simulate.ts';
import { discover } from '../../model/skills/discovery.ts';
import { skillsIn } from '../../model/skills/folders.ts';
import { descriptionOf } from '../../model/skills/listing.ts';
import { fitListing } from '../../model/skills/listing-budget.ts';
import { render } from '../../model/skills/rendering.ts';
import { visibleToClaude } from '../../model/skills/visibility.ts';
import { SANDBOX } from '../../spec/language/paths.ts';

// Each fault is a model with one thing wrong, and the rules that must catch it.

const withParts = (parts) => (scenario) => simulate(scenario, new Set(), { ...PARTS, ...parts });
const withDeviation = (id) => (scenario) => simulate(scenario, new Set([id]));
const withSkills = (change) =>
  withParts({ discover: (host) => discover(host).map((skill) => ({ ...skill, ...change(skill) })) });
const withRanking = (rank) => withParts({ discover: (host) => discover(host).sort((a, b) => rank(a) - rank(b)) });
const withRendering = (change) =>
  withParts({ render: (host, skill, call) => render(host, skill, { ...call, args: change(call.args) }) });
const withText = (change) => withParts({ render: (host, skill, call) => change(render(host, skill, call), skill) });
const withSettings = (host, settings) => ({ ...host, settings: { ...host.settings, ...settings } });
const withoutRules = (stance) =>
  withParts({
    permit: (host, ...rest) =>
      permit(withSettings(host, { rules: host.settings.rules.filter((rule) => rule.stance !== stance) }), ...rest),
  });
const attaching = (newestFirst) => newestFirst.map(([skill, text]) => ({ skill, text }));

/** For a fault that needs a memory of its own. */
const stateful = (makeParts) => (scenario) => withParts(makeParts())(scenario);

/** For a fault in what a request holds. */
const withRequests = (change) => (scenario) => {
  const trace = simulate(scenario);
  let previous;
  const events = trace.events.map((event) => {
    if (event.kind !== 'context') return event;
    previous = { ...event, ...change(event, previous, trace) };
    return previous;
  });
  return { ...trace, events };
};

const keeping = (key) =>
  stateful(() => {
    const kept = [];
    return {
      permit(host, grants, request) {
        kept.push(...grants[key]);
        return permit(host, { ...grants, [key]: kept }, request);
      },
    };
  });

function foldersBelow(host, folder) {
  const inner = host.disk
    .list(folder)
    .filter((name) => !name.startsWith('.'))
    .map((name) => `${folder}/${name}`);
  return inner.flatMap((path) => [path, ...foldersBelow(host, path)]);
}

const alsoFrom = (folders) =>
  withParts({
    discover: (host) => [
      ...discover(host),
      ...folders(host).flatMap((folder) => skillsIn(host, `${folder}/.claude/skills`, { level: 'project', folder })),
    ],
  });

function cutToFit(newestFirst) {
  let room = 25_000;
  return newestFirst.flatMap(([skill, body]) => {
    const text = capped(body).slice(0, room * 4);
    room -= tokensIn(text);
    return text ? { skill, text } : [];
  });
}

export const FAULTS = [
  ['loads downward', ['discovery.upward-only'], alsoFrom((host) => foldersBelow(host, host.start))],
  ['loads from above the repository', ['discovery.upward-only'], alsoFrom(() => [SANDBOX])],
  [
    'loads from the start folder only',
    ['discovery.upward-only'],
    withParts({ discover: (host) => discover(host).filter(({ folder }) => folder === host.start) }),
  ],
  [
    'never loads nested skills',
    ['discovery.nested-on-access', 'names.qualified-on-clash'],
    withParts({ nestedSkills: () => [] }),
  ],
  ['forgets nested skills at a resume', ['resume.nested-stays'], withDeviation('resume-forgets-nested')],
  ['prefers the project', ['names.personal-over-project'], withRanking(({ level }) => Number(level === 'personal'))],
  ['prefers commands', ['names.skill-over-command'], withRanking(({ kind }) => Number(kind === 'skill'))],
  ['prefers the farthest', ['names.nearest-wins'], withRanking(({ folder }) => folder.length)],
  [
    'loads skills a level too deep',
    ['layout.entry-only'],
    withParts({
      discover: (host) => [
        ...discover(host),
        ...skillsIn(host, `${host.start}/.claude/skills/group`, { level: 'project', folder: host.start }),
      ],
    }),
  ],
  [
    'never rescans',
    ['live.reload-applies'],
    stateful(() => {
      let first;
      return { discover: (host) => (first ??= discover(host)) };
    }),
  ],
  ['lets nobody type a skill', ['visibility.default'], withParts({ isForUser: () => false })],
  ['shows Claude every skill', ['visibility.model-disabled'], withSkills(() => ({ forClaude: true }))],
  ['lets the user type every skill', ['visibility.user-disabled'], withSkills(() => ({ forUser: true }))],
  [
    'ignores overrides',
    ['visibility.overrides'],
    withParts({
      visibleToClaude: (host, skills) => visibleToClaude(withSettings(host, { overrides: new Map() }), skills),
    }),
  ],
  ['knows only true and false', ['frontmatter.booleans'], withDeviation('only-true-is-true')],
  ['ignores paths', ['paths.activation'], withSkills(() => ({ paths: [] }))],
  ['leaves out when_to_use', ['listing.description'], withSkills(() => ({ whenToUse: undefined }))],
  [
    'caps descriptions too early',
    ['listing.description-cap'],
    withParts({ descriptionOf: (host, entry) => descriptionOf(host, entry).slice(0, 1_535) }),
  ],
  [
    'drops names with descriptions',
    ['listing.every-name'],
    withParts({ fitListing: (...inputs) => fitListing(...inputs).filter(({ description }) => description) }),
  ],
  ['ignores the listing budget', ['listing.within-budget'], withParts({ fitListing: (entries) => entries })],
  ['strips quotes from arguments', ['rendering.arguments-whole'], withRendering((args) => args.replaceAll('"', ''))],
  [
    'counts arguments from one',
    ['rendering.indexed', 'rendering.named'],
    withRendering((args) => args && `zero ${args}`),
  ],
  ['erases a missing index', ['rendering.index-out-of-range'], withDeviation('missing-index-is-erased')],
  [
    'never appends arguments',
    ['rendering.arguments-appended'],
    withText((text) => text.replace(/\n\nARGUMENTS: .*/s, '')),
  ],
  [
    'sends the header',
    ['rendering.body-verbatim'],
    withText((text, skill) => `description: ${skill.description}\n${text}`),
  ],
  [
    'runs no command',
    ['inject.output-replaces-command', 'inject.failure-aborts'],
    withParts({ inject: (_host, _skill, text) => text }),
  ],
  ['lists bodies', ['lifecycle.body-deferred'], withSkills((skill) => ({ description: skill.document.body }))],
  [
    'keeps a body for one turn',
    ['lifecycle.body-stays', 'grants.cleared-on-next-message'],
    withRequests(({ bodies }) => ({ bodies: bodies.slice(1) })),
  ],
  [
    'keeps bodies through /clear',
    ['lifecycle.clear-forgets'],
    withRequests(({ bodies }, previous) => ({ bodies: [...new Set([...(previous?.bodies ?? []), ...bodies])] })),
  ],
  ['never dedups', ['dedup.identical-repeat'], withDeviation('no-dedup')],
  ['dedups by name', ['dedup.only-identical'], withParts({ admit: (_, { latest }) => latest === undefined })],
  [
    'dedups against any copy',
    ['dedup.latest-copy-only'],
    withParts({ admit: (_, { body, inContext }) => !inContext.includes(body) }),
  ],
  [
    'takes a cut copy for whole',
    ['dedup.restores-after-compaction'],
    withParts({ admit: (_, { body, latest }) => body !== latest }),
  ],
  ['forgets copies at a resume', ['dedup.after-resume'], withDeviation('resume-forgets-copies')],
  [
    'grants nothing',
    ['grants.hold-in-turn'],
    withParts({ permit: (host, _, request) => permit(host, NO_GRANTS, request) }),
  ],
  ['loses a paced grant', ['grants.hold-in-turn'], withDeviation('paced-grant-is-lost')],
  ['keeps the grant', ['grants.cleared-on-next-message'], keeping('allowed')],
  [
    'grants the whole tool',
    ['grants.only-listed'],
    withSkills(({ allowedTools }) => ({ allowedTools: allowedTools.map(() => 'Bash') })),
  ],
  ['ignores deny rules', ['grants.deny-wins'], withoutRules('deny')],
  ['ignores ask rules', ['grants.ask-wins'], withoutRules('ask')],
  ['ignores disallowed-tools', ['grants.disallowed-blocks'], withSkills(() => ({ disallowedTools: [] }))],
  ['keeps disallowed-tools', ['grants.disallowed-clears'], keeping('disallowed')],
  ['ignores model', ['overrides.model'], withSkills(() => ({ model: undefined }))],
  [
    'attaches nothing',
    [
      'compaction.latest-invocation',
      'compaction.per-skill-cap',
      'compaction.total-budget',
      'compaction.most-recent-first',
    ],
    withParts({ compact: () => [] }),
  ],
  [
    'attaches the first rendering',
    ['compaction.latest-invocation'],
    stateful(() => {
      const first = new Map();
      return {
        render(host, skill, call) {
          const text = render(host, skill, call);
          if (!first.has(skill.name)) first.set(skill.name, text);
          return text;
        },
        compact: (newestFirst) => compact(newestFirst.map(([name, body]) => [name, first.get(name) ?? body])),
      };
    }),
  ],
  ['cuts nothing', ['compaction.per-skill-cap', 'compaction.total-budget'], withParts({ compact: attaching })],
  [
    'cuts too early',
    ['compaction.per-skill-cap'],
    withParts({ compact: (all) => compact(all.map(([name, body]) => [name, body.slice(0, 19_990)])) }),
  ],
  [
    'keeps the end',
    ['compaction.per-skill-cap'],
    withParts({ compact: (all) => compact(all.map(([name, body]) => [name, body.slice(-20_001)])) }),
  ],
  [
    'has no total budget',
    ['compaction.total-budget'],
    withParts({ compact: (all) => attaching(all.map(([name, body]) => [name, capped(body)])) }),
  ],
  ['fills oldest first', ['compaction.most-recent-first'], withParts({ compact: (all) => compact(all.toReversed()) })],
  ['cuts a misfit instead of dropping it', ['compaction.most-recent-first'], withParts({ compact: cutToFit })],
  [
    'stops at the first misfit',
    ['compaction.most-recent-first'],
    withParts({ compact: (all) => compact(all).filter(({ skill }, index) => all[index][0] === skill) }),
  ],
  [
    'brings dropped skills back',
    ['compaction.dropped-stays-gone'],
    stateful(() => {
      const seen = new Map();
      return {
        compact(newestFirst) {
          const earlier = [...seen].filter(([name]) => !newestFirst.some(([other]) => other === name));
          for (const [name, body] of newestFirst) seen.set(name, body);
          return compact([...earlier, ...newestFirst]);
        },
      };
    }),
  ],
  [
    'attaches only once',
    ['resume.compacted-skill-returns'],
    stateful(() => {
      let compactions = 0;
      return { compact: (all) => (compactions++ > 0 ? [] : compact(all)) };
    }),
  ],
  ['forgets invocations at a resume', ['compaction.after-resume'], withDeviation('resume-forgets-invoked')],
  [
    'reads memory once',
    ['survival.root-memory'],
    stateful(() => {
      let first;
      return { standingMemory: (host) => (first ??= standingMemory(host)) };
    }),
  ],
  [
    'ignores the window variable',
    ['window.threshold'],
    withParts({ isFull: (host, ...rest) => isFull({ ...host, env: {} }, ...rest) }),
  ],
];

/** The beliefs that the model itself refutes, each with a model on which it would be true. */
export const MADE_TRUE = [
  [
    'dedup.typed-repeat',
    withParts({ admit: (deviations, arrival) => admit(deviations, { ...arrival, by: 'claude' }) }),
  ],
  ['compaction.stops-at-first-misfit', FAULTS.find(([name]) => name === 'stops at the first misfit')[2]],
];
