import type { InvokeEvent } from '../../spec/language/trace.ts';
import * as wording from '../wording.ts';
import type { RecordedEvent } from './records.ts';

/** Why a skill did not run, if a text says so. */
export function refusalOf(text: string): Pick<InvokeEvent & RecordedEvent, 'refusal' | 'hiddenBy'> {
  const refusal = wording.refusalIn(text);
  return refusal === 'hidden'
    ? { refusal, hiddenBy: text.includes('skillOverrides') ? 'settings' : 'header' }
    : { refusal };
}

/** Reads the typed skills that added no text. A transcript has each as a local command and its output. */
export class UnsentSkills {
  #command: { skill: string; isBare: boolean } | undefined;

  /** Takes each text of the user's or of the build's own in turn. `isOutput` is set for a local command's record. */
  take(text: string, isOutput = false): (InvokeEvent & Pick<RecordedEvent, 'hiddenBy'>) | undefined {
    const command = this.#command;
    const [tagged, bare] = [wording.localCommandIn(text), wording.bareCommandIn(text)];
    const typed = tagged ?? bare;
    this.#command =
      typed && !wording.isLocalCommand(typed) ? { skill: typed.slice(0, 200), isBare: !tagged } : undefined;
    const notice = isOutput ? wording.skillInNotice(text) : undefined;
    const skill = notice?.skill ?? command?.skill;
    if (skill === undefined) return undefined;
    const why = refusalOf(text);
    if (why.refusal) return { kind: 'invoke', skill, by: 'user', outcome: 'refused', ...why };
    const isFork = notice?.forked ?? (command?.isBare && isOutput && wording.isLocalOutput(text));
    return isFork ? { kind: 'invoke', skill, by: 'user', outcome: 'forked' } : undefined;
  }
}
