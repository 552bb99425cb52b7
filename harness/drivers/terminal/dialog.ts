import { SCREEN } from '../../wording.ts';
import { DENIAL, type Launch } from '../driver.ts';
import { KEYS, pasted, type Screen } from './screen.ts';

/** A new dialog takes no answer for a moment. After this long with no effect, the answer is given again. */
const ANSWER_RETRY_MS = 150;

interface Dialog {
  /** Without the parts that change while it is open. */
  question: string;
  choices: string[];
  cursor: number;
}

export function dialogOn({ text }: Screen): Dialog | undefined {
  const shown = text.split(SCREEN.rule).at(-1) ?? '';
  const lines = [...shown.matchAll(SCREEN.choice)];
  const cursor = lines.findIndex(([, sign]) => sign);
  if (cursor < 0) return undefined;
  const question = shown.slice(0, lines[0]?.index).replace(SCREEN.changes, '');
  return { question, choices: lines.map(([, , words = '']) => words), cursor };
}

/** Agrees to a dialog, unless it is a permission prompt that the scenario refuses. */
export async function answerDialog(screen: Screen, { question, choices }: Dialog, launch: Launch): Promise<void> {
  const agrees = !SCREEN.permission.test(question) || launch.permits({ question });
  const wanted = choices.findIndex((choice) => SCREEN.agreement.test(choice) === agrees);
  if (wanted < 0) throw new Error('the terminal shows a dialog that has no fitting answer');
  let hasClosed = false;
  const open = (): Dialog | undefined => {
    const dialog = dialogOn(screen);
    hasClosed ||= dialog?.question !== question;
    return hasClosed ? undefined : dialog;
  };
  const wantedChoice = (): string | undefined => open()?.choices[wanted];

  async function moveTo(place: number): Promise<void> {
    for (let from = open()?.cursor; from !== undefined && from !== place; from = open()?.cursor)
      await screen.press(
        from < place ? KEYS.down : KEYS.up,
        "the move of a dialog's cursor",
        () => open()?.cursor !== from,
      );
  }

  // A second Enter could answer the next prompt unseen. So each follows a move of the cursor, which shows that the
  // build has read the one before, and that this dialog is still open.
  while (open()) {
    if (open()?.cursor === wanted) await moveTo(wanted === 0 ? 1 : wanted - 1);
    await moveTo(wanted);
    const choice = wantedChoice();
    if (choice === undefined) return;
    // A refusal ends the turn, unless it comes with a reason.
    if (!agrees && !choice.includes(DENIAL)) {
      await screen.press(KEYS.tab, 'the field for a reason', () => wantedChoice() !== choice);
      await screen.press(pasted(DENIAL), 'the reason', () => wantedChoice()?.includes(DENIAL) !== false);
    }
    screen.type(KEYS.enter);
    await launch.whileIdle(() => launch.waiter.within(ANSWER_RETRY_MS, () => !open()));
  }
}
