import { skill } from '../../authoring.ts';
import { accessBefore } from '../../facts/access.ts';
import { each, firstContext, invocationsOf, type Moment, mayBeRefused } from '../../facts/moments.ts';
import type { SkillFile } from '../../facts/skill-file.ts';
import { isOpen, soleSkill, type World } from '../../facts/world.ts';
import { isWithin } from '../../paths.ts';
import { docs, invariant, type Rule } from '../../rule.ts';
import type { Scenario } from '../../scenario.ts';
import type { Trace } from '../../trace.ts';
import type { Tally } from '../../verdict.ts';

const source = docs('skills', 'discovery-from-parent-and-nested-directories');

const witness: Scenario = {
  title: 'Nested skills before and after a read, an edit, a compaction and a resume',
  files: {
    ...skill('top'),
    ...skill('web', { folder: 'web' }),
    ...skill('api', { folder: 'api' }),
    'web/src/page.txt': 'page',
  },
  steps: [
    { say: 'too early', claude: [{ skill: 'web' }] },
    { say: 'look', claude: [{ read: 'web/src/page.txt' }, { skill: 'web' }] },
    { say: 'add a file', claude: [{ write: 'api/route.txt' }] },
    { say: '/api' },
    { compact: 'manual' },
    { say: '/web' },
    { restart: 'resume' },
    { say: 'back again', claude: [{ skill: 'api' }] },
  ],
};

function isPlainNested(world: World, file: SkillFile): boolean {
  if (file.place !== 'below' || !isOpen(world, file) || soleSkill(world, file.name) !== file) return false;
  return ![...world.files.keys()].some((path) => path.endsWith('/.gitignore'));
}

function accessUnder(trace: Trace, moment: Moment, file: SkillFile): number | undefined {
  return accessBefore(trace, moment, (path) => isWithin(path, file.folder))?.index;
}

function judgeInvocations(trace: Trace, tally: Tally, resumed: boolean): void {
  for (const invocation of invocationsOf(trace)) {
    const { file, world, event, index, lastRestart } = invocation;
    const access =
      isPlainNested(world, file) && !mayBeRefused(invocation) ? accessUnder(trace, invocation, file) : undefined;
    if (access === undefined || lastRestart > access !== resumed) continue;
    tally.check(event.outcome !== 'refused', () => ({
      events: [access, ...(resumed ? [lastRestart] : []), index],
      expected: `${file.name} runs, since a file in its folder was used`,
      seen: 'it is refused',
    }));
  }
}

/** Some builds announce a nested skill a request late, so only later turns are asked. */
function judgeListings(trace: Trace, tally: Tally): void {
  const first = firstContext(trace);
  for (const file of first?.world.skills.filter((candidate) => isPlainNested(first.world, candidate)) ?? []) {
    for (const context of each(trace, 'context')) {
      if (context.lastCompaction >= 0 || context.lastRestart >= 0 || soleSkill(context.world, file.name) !== file)
        break;
      const access = accessUnder(trace, { ...context, index: context.turn }, file);
      if (access === undefined) continue;
      tally.check(context.event.listed?.includes(file.name) === true, () => ({
        events: [access, context.index],
        expected: `${file.name} is listed, since a file in its folder was used`,
        seen: 'it is not',
      }));
    }
  }
}

export const rules: Rule[] = [
  invariant({
    id: 'discovery.nested-on-access',
    claim: 'A skill below the start folder loads once a file under its folder is read or edited, and stays.',
    source,
    since: '2.1.140',
    witness,
    judge(trace, tally) {
      judgeInvocations(trace, tally, false);
      judgeListings(trace, tally);
    },
  }),
  invariant({
    id: 'resume.nested-stays',
    claim: 'A nested skill that has loaded stays available in a resumed session.',
    source,
    since: '2.1.140',
    witness,
    judge: (trace, tally) => judgeInvocations(trace, tally, true),
  }),
];
