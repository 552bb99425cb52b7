import { expect, test, vi } from 'vitest';
import { Waiter } from '../driver.ts';
import { answerDialog, dialogOn } from './dialog.ts';
import { KEYS } from './screen.ts';

/** A prompt that Enter answers. One that hides goes away at the first key. */
function promptScreen(command, hides) {
  const drawn = (isOnYes) =>
    `Bash command\n ${command}\n Do you want to proceed?\n ${isOnYes ? '❯' : ' '} 1. Yes\n ${isOnYes ? ' ' : '❯'} 2. No`;
  const screen = {
    text: drawn(true),
    type(keys) {
      screen.text = hides || keys === KEYS.enter ? '' : drawn(keys === KEYS.up);
    },
    press: async (keys) => screen.type(keys),
  };
  return screen;
}

test.each([
  ['comes back after it was hidden', { hides: true }, 1],
  ['follows an answered one in the same words', { hides: false }, 2],
  ['follows a hidden one in other words', { hides: true, command: 'touch b' }, 2],
  ['follows a hidden one after a new reply', { hides: true, replies: 2 }, 2],
])('a prompt that %s is counted rightly', async (_, { hides, command = 'touch a', replies = 1 }, count) => {
  const launch = { permits: vi.fn(() => true), whileIdle: (wait) => wait(), waiter: new Waiter(1000) };
  const [first, second] = [promptScreen('touch a', hides), promptScreen(command, false)];
  const withdrawn = await answerDialog(first, dialogOn(first), { ...launch, replies: () => 1 });
  await answerDialog(second, dialogOn(second), { ...launch, replies: () => replies }, withdrawn);
  expect([launch.permits.mock.calls.length, second.text]).toEqual([count, '']);
});
