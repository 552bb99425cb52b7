import { command, control, invoking, shows, skill } from '../../authoring.ts';
import { accessBefore } from '../../facts/access.ts';
import { each } from '../../facts/moments.ts';
import { injects, openingOf, type SkillFile } from '../../facts/skill-file.ts';
import { deniesSkills, isOpen } from '../../facts/world.ts';
import { abbreviate, isWithin, REPO } from '../../paths.ts';
import { examples, type Invariant, invariant, observed, type Rule } from '../../rule.ts';
import type { Scenario } from '../../scenario.ts';
import { bodyOf } from '../../trace.ts';
import { COMMAND_NAME, INJECTION, LOCATIONS } from '../sections.ts';

const witness: Scenario = {
  title: 'One name at several levels',
  files: {
    ...skill('level', { body: 'PROJECT-level.' }),
    ...skill('level', { folder: '~', body: 'PERSONAL-level.' }),
    ...skill('kind', { body: 'SKILL-kind.' }),
    ...command('kind', { body: 'COMMAND-kind.' }),
    ...skill('cross', { body: 'SKILL-cross.' }),
    ...command('cross', { folder: '~', body: 'COMMAND-cross.' }),
    ...skill('depth', { body: 'ROOT-depth.' }),
    ...skill('depth', { folder: 'app', body: 'NEAR-depth.' }),
    ...skill('deploy', { body: 'ROOT-deploy.' }),
    ...skill('deploy', { folder: 'app/web', body: 'NESTED-deploy.' }),
    'app/web/page.txt': 'page',
  },
  start: 'app',
  steps: [
    { say: '/level', claude: invoking('kind', 'cross', 'depth') },
    { say: 'a clash with a nested skill', claude: [{ read: 'app/web/page.txt' }, ...invoking('deploy', 'web:deploy')] },
  ],
};

/** Judges each invocation of a name with several plain files, when `beats` puts one above all the others. */
function judgeWinner(beats: (winner: SkillFile, loser: SkillFile) => boolean): Invariant['judge'] {
  return (trace, tally) => {
    for (const { event, index, world } of each(trace, 'invoke')) {
      const [files, body] = [world?.named.get(event.skill) ?? [], bodyOf(event)];
      if (!world || body === undefined || !files.every((file) => isOpen(world, file) && file.name === event.skill))
        continue;
      const rivals = files.filter((file) => file.place === 'start');
      const winner = rivals.find((file) => rivals.every((other) => other === file || beats(file, other)));
      if (
        !winner ||
        rivals.length < 2 ||
        rivals.some((file) => file !== winner && openingOf(file).includes(openingOf(winner)))
      )
        continue;
      tally.check(body.includes(openingOf(winner)), () => ({
        events: [index],
        expected: `the text of ${abbreviate(winner.path)}`,
        seen: "another file's",
      }));
    }
  };
}

export const rules: Rule[] = [
  invariant({
    id: 'names.personal-over-project',
    claim: 'A personal skill replaces a project skill of the same name.',
    source: LOCATIONS,
    witness,
    judge: judgeWinner(
      (winner, loser) =>
        winner.level === 'personal' && winner.kind === 'skill' && loser.level === 'project' && loser.kind === 'skill',
    ),
  }),
  invariant({
    id: 'names.skill-over-command',
    claim: 'A skill replaces a command file of the same name, at whatever level.',
    source: LOCATIONS,
    witness,
    judge: judgeWinner((winner, loser) => winner.kind === 'skill' && loser.kind === 'command'),
  }),
  invariant({
    id: 'names.nearest-wins',
    claim: 'Of project skills with one name in the start folder and its parents, the nearest runs.',
    source: observed,
    witness,
    judge: judgeWinner(
      (winner, loser) =>
        [winner, loser].every((file) => file.level === 'project' && file.kind === 'skill') &&
        isWithin(winner.folder, loser.folder),
    ),
  }),
  invariant({
    id: 'names.qualified-on-clash',
    claim: 'A nested skill whose name is taken runs as `folder:name`, and the bare name still runs the other.',
    source: LOCATIONS,
    since: '2.1.178',
    witness,
    judge(trace, tally) {
      for (const moment of each(trace, 'invoke')) {
        const { event, index, world, lastRestart } = moment;
        const [folder, name = event.skill] = event.skill.includes(':') ? event.skill.split(':') : [];
        const files = world?.named.get(name) ?? [];
        if (!world || event.asked || deniesSkills(world) || world.files.has(`${REPO}/.gitignore`)) continue;
        if (
          !files.every(
            (file) => isOpen(world, file) && file.name === name && !injects(file) && file.writtenAt === undefined,
          )
        )
          continue;
        const [taken, ...others] = files.filter((file) => file.place === 'start');
        const nested = files.find(
          (file) =>
            file.place === 'below' && (folder === undefined || file.folder === `${world.setup.start}/${folder}`),
        );
        const access = nested && accessBefore(trace, moment, (path) => isWithin(path, nested.folder));
        if (!taken || others.length > 0 || !nested || !access || access.index < lastRestart || event.outcome === 'note')
          continue;
        const due = folder === undefined ? taken : nested;
        tally[due === nested ? 'check' : 'require'](bodyOf(event)?.includes(openingOf(due)) === true, () => ({
          events: [access.index, index],
          expected: `the text of ${abbreviate(due.path)}`,
          seen: event.outcome === 'refused' ? 'a refusal' : "another file's",
        }));
      }
    },
  }),
  ...examples((claim) => ({
    title: 'Skills and settings from an administrator',
    files: {
      ...skill('policy', { folder: '<managed>', body: 'MANAGED-policy. !`echo RAN-managed`' }),
      ...skill('policy', { folder: '~', body: 'PERSONAL-policy.' }),
      ...skill('policy', { body: 'PROJECT-policy.' }),
      ...skill('own', { body: '!`echo RAN-own`' }),
      ...skill('synced', { folder: '<managed>' }),
      '<managed>/managed-settings.json': JSON.stringify({ disableSkillShellExecution: true }),
    },
    steps: [
      {
        say: '/policy',
        claude: invoking('own'),
        expect: [
          claim(
            'names.enterprise-over-all',
            LOCATIONS,
            'An enterprise skill replaces personal and project skills of the same name.',
            shows(['MANAGED-policy.'], ['PERSONAL-policy.', 'PROJECT-policy.']),
          ),
          claim(
            'inject.managed-exempt',
            INJECTION,
            '`disableSkillShellExecution` leaves the commands of managed skills alone.',
            shows(['MANAGED-policy. RAN-managed'], ['RAN-own']),
          ),
        ],
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'Clashes with bundled skills, built-in commands and other nested skills',
    files: {
      ...command('both', { folder: '~', body: 'PERSONAL-both.' }),
      ...command('both', { body: 'PROJECT-both.' }),
      ...skill('code-review'),
      ...skill('context'),
      ...skill('init'),
      ...skill('twin', { folder: 'p', body: 'P-twin.' }),
      ...skill('twin', { folder: 'q', body: 'Q-twin.' }),
      ...skill('unique', { folder: 'p' }),
      ...skill('deploy'),
      ...skill('deploy', { folder: 'p', body: 'P-deploy.' }),
      'p/file.txt': 'text',
      'q/file.txt': 'text',
    },
    steps: [
      {
        say: '/both',
        expect: claim(
          'names.personal-command-first',
          LOCATIONS,
          'A personal command file replaces a project one.',
          shows(['PERSONAL-both.'], ['PROJECT-both.']),
        ),
      },
      {
        say: '/code-review',
        expect: claim('names.over-bundled', LOCATIONS, 'A project skill replaces a bundled skill of the same name.', {
          count: { 'BODY-code-review.': 1 },
        }),
      },
      { say: '/review' },
      {
        say: 'count',
        expect: claim(
          'names.not-over-bundled-alias',
          LOCATIONS,
          'The alias of a bundled skill does not run the project skill that replaced it.',
          { count: { 'BODY-code-review.': 1 } },
        ),
      },
      { say: '/context' },
      {
        say: '/init',
        expect: claim(
          'names.over-built-in',
          observed,
          'A project skill named like a built-in command replaces it.',
          shows(['BODY-context.', 'BODY-init.']),
        ),
      },
      {
        say: 'one package',
        claude: [{ read: 'p/file.txt' }, ...invoking('twin', 'unique', 'p:unique', 'deploy')],
        expect: [
          control({ invoked: ['twin', 'unique'] }, ['names.qualified-only-on-clash', 'names.two-nested']),
          claim(
            'names.qualified-only-on-clash',
            COMMAND_NAME,
            'A nested skill whose name is free has no qualified name.',
            { refused: ['p:unique'] },
          ),
        ],
      },
      { clear: true },
      { say: 'the package again', claude: [{ read: 'p/file.txt' }] },
      { say: 'count', expect: control({ count: { '`p:deploy`': 0 } }, 'names.variant-note') },
      {
        say: '/deploy',
        expect: claim(
          'names.variant-note',
          LOCATIONS,
          'Invoking the bare name tells Claude of the qualified variants.',
          shows(['`p:deploy`']),
        ),
      },
      {
        say: 'the other package',
        claude: [{ read: 'q/file.txt' }, ...invoking('twin', 'p:twin', 'q:twin')],
        expect: claim(
          'names.two-nested',
          observed,
          'When two nested skills share a name, both are qualified and the bare name stops working.',
          { refused: ['twin'], invoked: ['p:twin', 'q:twin'] },
        ),
      },
    ],
  })),
  ...examples((claim) => ({
    title: 'A personal skill that is hidden or waiting, over a plain project one',
    files: {
      ...skill('hidden', { folder: '~', header: 'disable-model-invocation: true', body: 'PERSONAL-hidden.' }),
      ...skill('hidden', { body: 'PROJECT-hidden.' }),
      ...skill('gated', { folder: '~', header: 'paths: "*.go"', body: 'PERSONAL-gated.' }),
      ...skill('gated', { body: 'PROJECT-gated.' }),
      'main.go': 'text',
    },
    steps: [
      {
        say: 'the project skill under a hidden personal one',
        claude: invoking('hidden'),
        expect: claim(
          'names.hidden-winner',
          LOCATIONS,
          'A personal skill replaces the project one even when Claude may not invoke it.',
          shows([], ['PROJECT-hidden.']),
        ),
      },
      { say: '/hidden', expect: control(shows(['PERSONAL-hidden.']), 'names.hidden-winner') },
      { say: 'a match for its paths', claude: [{ read: 'main.go' }] },
      {
        say: '/gated',
        expect: claim(
          'names.paths-winner',
          LOCATIONS,
          'A personal skill with `paths` replaces the project one, once a file matches.',
          shows(['PERSONAL-gated.'], ['PROJECT-gated.']),
        ),
      },
    ],
  })),
];
