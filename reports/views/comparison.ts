import { type Block, type Cell, proofLines } from '../blocks.ts';
import type { Change, ChangeKind, Comparison } from '../compare.ts';
import type { Suite, TestCase } from '../junit.ts';
import { confinementNotes, count, labelOf, shortLabelsOf } from '../summary.ts';

const TITLES: Record<ChangeKind, string> = {
  regression: 'Regressions',
  lost: 'Held before, and now not judged',
  fix: 'Fixes',
  other: 'Other changes',
};
const NAMES_SHOWN = 8;

function amountsText({ amounts, textChanged }: Change): string {
  const told = amounts.map(({ name, before, after }) => `${name}: ${before} before, ${after} now`);
  return told.join('; ') || (textChanged ? 'the text differs' : '');
}

function movementOf(change: Change): string {
  const { before, after, mode, accepted } = change;
  const movement = before === after ? `still ${after}` : `now ${after}${mode ? `, ${mode} only` : ''}`;
  return accepted ? `${movement}, accepted` : movement;
}

function rowOf(change: Change): Cell[] {
  const tone = change.accepted
    ? 'faint'
    : ({ regression: 'bad', lost: 'bad', fix: 'good', other: 'warning' } as const)[change.kind];
  const isAboutAmounts = change.before === change.after;
  return [
    change.rule,
    { text: movementOf(change), tone },
    isAboutAmounts ? amountsText(change) : (change.reason ?? change.claim),
  ];
}

export function comparisonView({
  before,
  after,
  defaultModel,
  compared,
  unchanged,
  changes,
  uncompared,
  errors,
}: Comparison): Block[] {
  const of = (kind: ChangeKind): Change[] => changes.filter((change) => change.kind === kind);
  const accepted = changes.filter((change) => change.accepted).length;
  const tally = [
    count(of('regression').length, 'regression'),
    ...(of('lost').length > 0 ? [`${of('lost').length} no longer judged`] : []),
    count(of('fix').length, 'fix', 'fixes'),
    count(of('other').length, 'other change'),
  ];
  const notes = [
    `${unchanged} unchanged`,
    accepted > 0 && `${accepted} accepted`,
    uncompared.length > 0 &&
      `${uncompared.length} not comparable (${uncompared.slice(0, NAMES_SHOWN).join(', ')}${uncompared.length > NAMES_SHOWN ? ', …' : ''})`,
    errors.length > 0 && count(errors.length, 'error'),
  ];
  const proofs = of('regression')
    .filter((change) => !change.accepted)
    .map(
      (change): Block => ({
        item: `${change.rule}: ${change.claim}`,
        lines: change.proof
          ? proofLines(change.proof)
          : [amountsText(change) || `${change.before} before, ${change.after} now`],
        command: change.repeat,
      }),
    );
  return [
    {
      heading: `${shortLabelsOf([before, after]).join(' → ')}: ${changes.length === 0 && errors.length === 0 ? `no change in ${count(compared, 'result')}` : tally.join(', ')}`,
    },
    {
      rows: [
        ['before', labelOf(before)],
        ['after', labelOf(after)],
      ],
    },
    ...(defaultModel
      ? [
          {
            text: `The default model changed from ${defaultModel.before} to ${defaultModel.after}. To keep it out of the comparison, give --model.`,
            tone: 'warning',
          } as const,
        ]
      : []),
    { text: notes.filter(Boolean).join(', '), tone: 'faint' },
    ...confinementNotes([before, after]),
    ...errors.slice(0, 10).map((error): Block => ({ text: `error: ${error}`, tone: 'bad' })),
    ...Object.entries(TITLES).flatMap(([kind, heading]): Block[] =>
      of(kind as ChangeKind).length > 0 ? [{ heading }, { rows: of(kind as ChangeKind).map(rowOf) }] : [],
    ),
    ...(proofs.length > 0 ? [{ heading: 'The regressions in detail' }, ...proofs] : []),
  ];
}

export function comparisonSuite(
  { before, after, changes, errors }: Comparison,
  fails: (change: Change) => boolean,
): Suite {
  const whole: TestCase = {
    group: 'diff',
    name: 'comparison',
    problem: errors[0] ? { kind: 'error', message: errors[0], details: errors } : undefined,
  };
  const cases = changes.map(
    (change): TestCase => ({
      group: change.kind,
      name: change.rule,
      problem: {
        kind: fails(change) ? 'failure' : 'skipped',
        message: `${movementOf(change)}: ${change.claim}`,
        details: [amountsText(change), ...(change.proof ? proofLines(change.proof) : [])],
      },
    }),
  );
  return { name: `${labelOf(before)} → ${labelOf(after)}`, cases: [whole, ...cases] };
}
