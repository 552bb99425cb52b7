import { marker, skill } from '../../authoring.ts';
import { type Invocation, invocationsOf } from '../../facts/moments.ts';
import { injects, listField, openingOf, type SkillFile } from '../../facts/skill-file.ts';
import { perObject } from '../../memo.ts';
import { type Invariant, invariant, type Rule } from '../../rule.ts';
import type { Scenario } from '../../scenario.ts';
import { bodyOf, type Trace } from '../../trace.ts';
import { ARGUMENTS, LIFECYCLE, SUBSTITUTIONS } from '../sections.ts';

const witness: Scenario = {
  title: 'Each kind of placeholder, with too many arguments and too few',
  files: {
    ...skill('whole', { body: `${marker('whole')}\nall: <$ARGUMENTS>\n` }),
    ...skill('indexed', { body: `${marker('indexed')}\nshort: <$0>\nlong: <$ARGUMENTS[1]>\nfar: <$5>\n` }),
    ...skill('named', {
      header: 'arguments: [issue, branch, extra]',
      body: `${marker('named')}\nfirst: <$issue>\nsecond: <$branch>\nthird: <$extra>\n`,
    }),
    ...skill('plain', { body: `${marker('plain')}\n\n  Indented, with "quotes", <tags> & 中文.\n` }),
  },
  steps: [
    {
      say: '/whole a  "b c"  d',
      claude: [{ skill: 'whole' }, { skill: 'indexed', args: 'x y' }, { skill: 'named', args: 'x y' }],
    },
    { say: '/indexed one two', claude: [{ skill: 'plain', args: 'some words' }, { skill: 'plain' }] },
  ],
};

/** A labelled line with one placeholder, which shows in the rendering what that became. */
const SLOT = /^(\w+: )<\$(ARGUMENTS\[\d\]|\w+)>$/gm;
/** Arguments that no build escapes, and that every way of splitting agrees on. */
const TAME = /^[^!$`\\]*$/;
const WORDS = /^([\p{L}\d.-]+( [\p{L}\d.-]+)*)?$/u;

interface Rendering extends Invocation {
  body: string;
  args: string;
}

const renderingsOf = perObject((trace: Trace): Rendering[] =>
  invocationsOf(trace).flatMap((invocation) => {
    const [body, { args }] = [bodyOf(invocation.event), invocation.event];
    return body !== undefined && args !== undefined && args === args.trim() ? [{ ...invocation, body, args }] : [];
  }),
);

const slotsOf = perObject((file: SkillFile) => (file.body.includes('<$') ? [...file.body.matchAll(SLOT)] : []));

/** `dueFor` gives what a placeholder must become, or undefined if it is another rule's. */
function judgeSlots(dueFor: (placeholder: string, rendering: Rendering) => string | undefined): Invariant['judge'] {
  return (trace, tally) => {
    for (const rendering of renderingsOf(trace)) {
      for (const [, label = '', placeholder = ''] of slotsOf(rendering.file)) {
        const value = dueFor(placeholder, rendering);
        if (value === undefined) continue;
        tally.check(rendering.body.includes(`${label}<${value}>`), () => ({
          events: [rendering.index],
          expected: `$${placeholder} becomes <${value}>`,
          seen:
            rendering.body
              .split('\n')
              .find((line) => line.startsWith(label))
              ?.slice(label.length) ?? 'its line is missing',
        }));
      }
    }
  };
}

function wordsOf(args: string): string[] | undefined {
  return WORDS.test(args) ? args.split(' ').filter(Boolean) : undefined;
}

function positionOf(placeholder: string): number {
  return Number(/^(?:ARGUMENTS\[)?(\d)\]?$/.exec(placeholder)?.[1]);
}

export const rules: Rule[] = [
  invariant({
    id: 'rendering.arguments-whole',
    claim: '`$ARGUMENTS` becomes the arguments exactly as given.',
    source: SUBSTITUTIONS,
    witness,
    judge: judgeSlots((placeholder, { args }) => (placeholder === 'ARGUMENTS' && TAME.test(args) ? args : undefined)),
  }),
  invariant({
    id: 'rendering.indexed',
    claim: '`$N` and `$ARGUMENTS[N]` become the argument at that position, counted from zero.',
    source: SUBSTITUTIONS,
    witness,
    judge: judgeSlots((placeholder, { args }) => wordsOf(args)?.[positionOf(placeholder)]),
  }),
  invariant({
    id: 'rendering.index-out-of-range',
    claim: 'An indexed placeholder with no argument stays as written.',
    source: SUBSTITUTIONS,
    since: '2.1.210',
    witness,
    judge: judgeSlots((placeholder, { args }) =>
      positionOf(placeholder) >= (wordsOf(args)?.length ?? Infinity) ? `$${placeholder}` : undefined,
    ),
  }),
  invariant({
    id: 'rendering.named',
    claim: 'Names declared in `arguments` take the arguments in order, and a name with none becomes empty.',
    source: SUBSTITUTIONS,
    witness,
    judge: judgeSlots((placeholder, { args, file }) => {
      const [names, words] = [listField(file, 'arguments'), wordsOf(args)];
      const isPlain = names.every((name) => /^[a-z]+$/.test(name)) && !String(file.header?.arguments).includes(', ');
      return words && isPlain && names.includes(placeholder) ? (words[names.indexOf(placeholder)] ?? '') : undefined;
    }),
  }),
  invariant({
    id: 'rendering.arguments-appended',
    claim: 'A skill with no placeholder gets its arguments appended, after `ARGUMENTS: `.',
    source: ARGUMENTS,
    witness,
    judge(trace, tally) {
      for (const { file, args, body, index } of renderingsOf(trace)) {
        if (!args || !TAME.test(args) || file.body.includes('$')) continue;
        tally.check(body.trimEnd().endsWith(`ARGUMENTS: ${args}`), () => ({
          events: [index],
          expected: 'the arguments end the text',
          seen: 'they do not',
        }));
      }
    },
  }),
  invariant({
    id: 'rendering.body-verbatim',
    claim: 'A body with nothing to fill in arrives unchanged, as one text and without its header.',
    source: LIFECYCLE,
    witness,
    judge(trace, tally) {
      for (const { file, body, index } of renderingsOf(trace)) {
        if (file.body.includes('$') || injects(file)) continue;
        const start = body.indexOf(openingOf(file));
        const written = file.body.trimEnd();
        const isWhole = body.slice(start, start + written.length) === written;
        tally.check(isWhole && !body.slice(0, start).includes('description:'), () => ({
          events: [index],
          expected: `the body of ${file.name} as written`,
          seen: isWhole ? 'its header too' : 'another text',
        }));
      }
    },
  }),
];
