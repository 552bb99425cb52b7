import { DENIAL, type Launch } from '../driver.ts';
import { KEYS, pasted, type Screen } from './screen.ts';
import { SCREEN } from './wording.ts';

/** A new dialog takes no answer for a moment. After this long with no effect, the answer is given again. */
const ANSWER_RETRY_MS = 150;

interface Dialog {
  /** Without the parts that change while it is open. */
  question: string;
  choices: string[];
  cursor: number;
}

export function dialogOn({ text }: Screen): Dialog | undefined {
  // With --agent, a rule that bears the agent's name may follow the dialog.
  const shown = text.split(SCREEN.rule).findLast((part) => part.trim()) ?? '';
  const lines = [...shown.matchAll(SCREEN.choice)];
  const cursor = lines.findIndex(([, sign]) => sign);
  if (cursor < 0) return undefined;
  const question = shown.slice(0, lines[0]?.index).replace(SCREEN.changes, '');
  return { question, choices: lines.map(([, , words = '']) => words), cursor };
}

/** A dialog that went away before its answer. Builds hide a prompt while the input box has text, and show it again. */
export interface Withdrawn {
  question: string;
  replies: number;
  agrees: boolean;
}

/** Agrees to a dialog, unless it is a permission prompt that the scenario refuses. One that is back counts once. */
export async function answerDialog(
  screen: Screen,
  { question }: Dialog,
  launch: Launch,
  withdrawn?: Withdrawn,
): Promise<Withdrawn | undefined> {
  const replies = launch.replies();
  const isBack = withdrawn?.question === question && withdrawn.replies === replies;
  const agrees = isBack ? withdrawn.agrees : !SCREEN.permission.test(question) || launch.permits({ question });
  let hasClosed = false;
  let isAnswered = false;

  /** Choices may be added after a dialog has opened, so the right one is looked up each time. */
  function open(): { cursor: number; wanted: number; words: string } | undefined {
    const dialog = dialogOn(screen);
    hasClosed ||= dialog?.question !== question;
    if (hasClosed || !dialog) return undefined;
    const wanted = dialog.choices.findIndex((choice) => SCREEN.agreement.test(choice) === agrees);
    return { cursor: dialog.cursor, wanted, words: dialog.choices[wanted] ?? '' };
  }

  const press = (keys: string, what: string, aspect: 'cursor' | 'words'): Promise<void> => {
    const before = open()?.[aspect];
    return screen.press(keys, what, () => open()?.[aspect] !== before);
  };

  // A second Enter could answer the next prompt unseen. So each follows a move of the cursor, which shows that the
  // build has read the one before, and that this dialog is still open.
  let hasMoved = false;
  for (let dialog = open(); dialog; dialog = open()) {
    const { cursor, wanted, words } = dialog;
    if (wanted < 0) throw new Error('the terminal shows a dialog that has no fitting answer');
    // It is open, and Claude has gone on since. So it is another prompt in the same words, with no frame between.
    if (hasMoved && launch.replies() > replies) break;
    if (cursor !== wanted || !hasMoved) {
      await press(cursor < wanted || cursor === 0 ? KEYS.down : KEYS.up, "the move of a dialog's cursor", 'cursor');
      hasMoved = true;
    } else if (!agrees && !words.includes(DENIAL)) {
      // A refusal ends the turn, unless it comes with a reason.
      await press(SCREEN.reasonField.test(words) ? pasted(DENIAL) : KEYS.tab, 'the reason for a refusal', 'words');
    } else {
      screen.type(KEYS.enter);
      isAnswered = true;
      await launch.whileIdle(() => launch.waiter.within(ANSWER_RETRY_MS, () => !open()));
      hasMoved = false;
    }
  }
  return isAnswered ? undefined : { question, replies, agrees };
}
