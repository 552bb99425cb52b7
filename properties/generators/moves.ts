import { posix } from 'node:path';
import fc from 'fast-check';
import type { Call, Move } from '../../spec/language/scenario.ts';
import { anyOf, oneOf } from './choices.ts';
import type { Has } from './features.ts';
import type { Project } from './project.ts';
import { FOLDERS, type PlannedSkill } from './skills.ts';

/** Neighbours differ by one character. */
const ARGUMENTS = ['', '', '', 'a', 'a', 'b', 'a b', 'a c', 'one two three', 'да 是'];
const ODD_ARGUMENTS = [
  '"a b" c',
  "'a b' c",
  'a  b',
  'a;b c',
  'a && b',
  'K=v b',
  "it's fine",
  'a #b c',
  'a\\ b c',
  '$0 $ARGUMENTS',
  '!a b!',
  '"" a',
];

export const argumentTexts = (has: Has): fc.Arbitrary<string> =>
  anyOf([1, ...ARGUMENTS], [has('oddArguments'), ...ODD_ARGUMENTS]);

/** Half the time one of the first two, so that repeats are common. */
export function targets({ skills }: Project, has: Has): fc.Arbitrary<{ skill: PlannedSkill; name: string }> {
  const named = (some: PlannedSkill[]) =>
    fc.constantFrom(...some.flatMap((skill) => skill.names.map((name) => ({ skill, name }))));
  return oneOf([1, named(skills)], [!has('sizes'), named(skills.slice(0, 2))]);
}

/** A call for a nested skill, mostly after a read that loads it. */
function visits({ skills, start }: Project, has: Has): fc.Arbitrary<Call[]> {
  const nested = skills.filter(({ folder }) => folder !== start && FOLDERS.includes(folder));
  const options = (nested.length > 0 ? nested : skills).flatMap(({ folder, names }) => {
    const read = posix.join(FOLDERS.includes(folder) ? folder : start, has('paths') ? 'main.ts' : 'notes.txt');
    return [...names, ...names.slice(-1)].map((skill) => [{ read }, { skill }]);
  });
  return anyOf<Call[]>([2, ...options], [1, ...options.map((visit) => visit.slice(1))]);
}

export function callLists(project: Project, has: Has): fc.Arbitrary<Call[]> {
  const invocations = fc
    .tuple(targets(project, has), argumentTexts(has))
    .map(([{ name }, args]): Call => ({ skill: name, ...(args && { args }) }));
  const touches = fc.constantFrom('one', 'two', 'three').map((name): Call => ({ bash: `touch ${name}` }));
  const files = fc.constantFrom(...project.workFiles);
  const writes = fc
    .tuple(files, fc.nat(1e6))
    .map(([file, number]): Call => ({ write: file.replace(/\w+\./, `new${number}.`) }));
  const [hasRules, hasPlaces] = [
    has('grants') || has('disallowed') || has('permissionRules'),
    has('tree') || has('paths'),
  ];
  const some = oneOf<Call | Call[]>(
    [6, invocations],
    [hasRules && 3, touches],
    [hasRules, fc.tuple(invocations, touches)],
    [Number(hasRules) + Number(hasPlaces), writes],
    [hasPlaces, files.map((read) => ({ read }))],
    [hasPlaces && 2, visits(project, has)],
  );
  return fc.array(some, { maxLength: 3 }).map((calls) => calls.flat());
}

/** In one reply, a call for a skill races with the use of a file that loads it, or that loads its namesake. */
function lateSkillsFirst({ skills }: Project, calls: Call[]): Call[] {
  const isLate = (call: Call): boolean =>
    'skill' in call &&
    skills.some(
      ({ name, names }) => names.includes(call.skill) && skills.some((other) => other.name === name && other.isLate),
    );
  return [...calls.filter(isLate), ...calls.filter((call) => !isLate(call))];
}

/** Whether a race could decide what these calls do if one reply had them all. */
function wouldRace({ scenario, skills }: Project, calls: Call[]): boolean {
  // Several calls may or may not be done within a pause, and on some builds that decides whether a grant lasts.
  if (scenario.pace) return true;
  // Of reads that run at once, only one may activate skills.
  const files = new Set(calls.flatMap((call) => ('read' in call ? call.read : [])));
  return files.size > 1 && skills.filter(({ hasPaths }) => hasPaths).length > 1;
}

/** What Claude does in one turn. */
export function moveLists(project: Project, has: Has): fc.Arbitrary<Move[]> {
  const manners = anyOf(
    [5, 'in turn'],
    [has('parallel'), 'at once'],
    [has('interjections'), 'interrupted'],
    [has('window'), 'overflowing'],
  );
  return fc.tuple(callLists(project, has), manners, fc.nat(1e6)).map(([calls, manner, number]) => {
    if (calls.length < 2 || manner === 'in turn') return calls;
    if (manner === 'at once')
      return wouldRace(project, calls) ? calls : [{ parallel: lateSkillsFirst(project, calls) }];
    return manner === 'interrupted'
      ? [{ interject: `meanwhile ${number}.` }, ...calls]
      : calls.with(0, { ...(calls[0] as Call), usage: 'full' });
  });
}
