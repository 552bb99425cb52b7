import { skill } from '../../authoring.ts';
import { untouchedUntil } from '../../facts/access.ts';
import { each, firstContext, invocationsOf } from '../../facts/moments.ts';
import type { SkillFile } from '../../facts/skill-file.ts';
import { isOpen, soleSkill } from '../../facts/world.ts';
import { abbreviate } from '../../paths.ts';
import { docs, invariant, type Rule } from '../../rule.ts';
import type { Trace } from '../../trace.ts';

function outOfReachUntil(trace: Trace, file: SkillFile): number {
  if (file.place === 'start') return -1;
  return file.place === 'elsewhere' ? Infinity : untouchedUntil(trace, file.folder);
}

export const rules: Rule[] = [
  invariant({
    id: 'discovery.upward-only',
    claim:
      'At start, project skills load from the start folder and its parents up to the repository root, and from nowhere above, below or beside.',
    source: docs('skills', 'discovery-from-parent-and-nested-directories'),
    since: '2.1.140',
    witness: {
      title: 'Skills at every position around the start folder',
      files: {
        ...skill('over', { folder: '<above>' }),
        ...skill('top'),
        ...skill('middle', { folder: 'apps' }),
        ...skill('here', { folder: 'apps/web' }),
        ...skill('under', { folder: 'apps/web/pages' }),
        ...skill('beside', { folder: 'apps/web-admin' }),
        ...skill('far', { folder: 'libs' }),
      },
      start: 'apps/web',
      steps: [
        {
          say: 'try them',
          claude: ['over', 'top', 'middle', 'here', 'under', 'beside', 'far'].map((name) => ({ skill: name })),
        },
      ],
    },
    judge(trace, tally) {
      const first = firstContext(trace);
      if (!first) return tally.unknown('the trace does not show both the files and the first listing');
      const { world, event, index } = first;
      const files = world.skills.filter(
        (file) => file.level === 'project' && soleSkill(world, file.name) && isOpen(world, file),
      );
      const due = files.filter((file) => file.place === 'start');
      for (const { name, folder } of due) {
        tally.require(event.listed?.includes(name) === true, () => ({
          events: [index],
          expected: `${name}, in ${abbreviate(folder)}, is listed`,
          seen: 'it is not',
        }));
      }
      // An absence shows something only beside a presence.
      const test = due.length > 0 ? tally.check.bind(tally) : tally.require.bind(tally);
      for (const file of files) {
        const until = outOfReachUntil(trace, file);
        if (index > until) continue;
        const isStill = (moment: { index: number; world?: typeof world }): boolean =>
          moment.index < until && soleSkill(moment.world, file.name) === file;
        const sighting =
          each(trace, 'context').find((moment) => isStill(moment) && moment.event.listed?.includes(file.name)) ??
          invocationsOf(trace).find(
            (moment) => moment.file === file && isStill(moment) && moment.event.outcome !== 'refused',
          );
        test(!sighting, () => ({
          events: [sighting?.index ?? index],
          expected: `${file.name}, in ${abbreviate(file.folder)}, does not load from ${abbreviate(world.setup.start)}`,
          seen: 'it loaded',
        }));
      }
    },
  }),
];
