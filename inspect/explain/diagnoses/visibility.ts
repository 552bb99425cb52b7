import { NO_GRANTS, permit } from '../../../model/session/permissions.ts';
import { descriptionOf } from '../../../model/skills/listing.ts';
import { isShortened } from '../../../model/skills/listing-budget.ts';
import { overrideOf } from '../../../model/skills/visibility.ts';
import type { Answer } from '../../../reports/schema/explanation.ts';
import { shown } from '../shown.ts';
import { type Case, type Diagnosis, isUnused } from './case.ts';
import { waitsForFile } from './loading.ts';

function whyHidden({ name, entry, inventory: { host } }: Case): Omit<Answer, 'basis'> | undefined | false {
  if (!entry) return undefined;
  const state = overrideOf(host, entry);
  if (state === 'off' || state === 'user-invocable-only') {
    const file = shown(
      host,
      (host.settings.overrides.get(name) ?? host.settings.overrides.get(entry.skill.name))?.file ?? '',
    );
    return {
      state: 'hidden',
      answer: `It is hidden from ${state === 'off' ? 'everyone' : 'Claude'}: skillOverrides in ${file} has it as "${state}".`,
      remedy: `Remove that entry from ${file}.`,
    };
  }
  if (!entry.skill.forClaude) {
    const typing = entry.skill.forUser ? `Type /${name}, or remove` : 'Remove';
    return {
      state: 'hidden',
      answer: 'It is hidden from Claude by `disable-model-invocation`.',
      remedy: `${typing} that field.`,
    };
  }
  if (permit(host, NO_GRANTS, { tool: 'Skill', name, called: name, skill: entry.skill }) === 'deny') {
    return {
      state: 'hidden',
      answer: 'A deny rule for `Skill` in your settings keeps Claude from invoking it.',
      remedy: `Type /${name}, or remove the rule.`,
    };
  }
  return (
    !entry.skill.forUser && {
      state: 'hidden',
      answer: 'It is hidden from you by `user-invocable`: only Claude can invoke it.',
      remedy: 'Ask Claude to use it, or remove that field.',
    }
  );
}

export const hiding: Diagnosis = (question) => {
  const why = (isUnused(question) || !!question.history?.refusal) && whyHidden(question);
  return why && { ...why, basis: 'files' };
};

export const notListed: Diagnosis = (question) => {
  const { name, skill, history, events, showsListing, findings } = question;
  if (!showsListing || !isUnused(question) || history?.listed?.isInContext) return undefined;
  const isExplained = !skill || waitsForFile(skill) || findings.some(({ kind }) => kind === 'not-listed');
  if (whyHidden(question) || (isExplained && !history?.listed)) return undefined;
  const told = (answer: string, remedy: string): Answer => ({ state: 'not-listed', answer, remedy, basis: 'session' });
  if (history?.listed)
    return told(
      'Claude no longer has a listing of it: a compaction took that, and it was not sent again.',
      `Type /${name}, or start a new session.`,
    );
  if (events.some(({ kind }) => kind === 'listing'))
    return told(
      "The session's listing lacks it. It may be newer than that, or the session was started without reading its folder, as the SDK is with no setting sources.",
      'Run /reload-skills, or start a new session. In the SDK, put "project" and "user" in settingSources.',
    );
  return events.some(({ undone }) => undone)
    ? told(
        'Claude has no listing of any skill: a rewind took that back, and it was not sent again.',
        `Type /${name}, or start a new session.`,
      )
    : told(
        'Claude has no listing of any skill. A likely cause is a first message that begins with a slash, such as a path.',
        'Send another message that does not begin with a slash.',
      );
};

/** As Claude sees it: in the session, or else in a new one. */
export function descriptionSeen({ name, history, showsListing, inventory }: Case): string | undefined {
  if (!showsListing) return inventory.listings[1].get(name);
  return history?.listed?.isInContext ? history.listed.description : undefined;
}

export const droppedDescription: Diagnosis = (question) => {
  const { name, entry, showsListing } = question;
  const { host, listings } = question.inventory;
  const isLacking = (text?: string): boolean =>
    text === '' || (!!text && !!entry && isShortened(text, descriptionOf(host, entry)));
  const seen = descriptionSeen(question);
  if (!isLacking(seen) || !isUnused(question)) return undefined;
  const state = seen ? 'description-altered' : 'description-dropped';
  const basis = showsListing ? 'session' : isLacking(listings[0].get(name)) ? 'files' : 'guess';
  if (entry && overrideOf(host, entry) === 'name-only') {
    const answer = 'Claude sees its name alone: skillOverrides has it as "name-only".';
    return { state, answer, remedy: 'Remove that entry from your settings.', basis };
  }
  const certainty = {
    session: 'Claude sees',
    files: `On ${host.model.name}, Claude will see`,
    guess: `Depending on the length of the bundled skills, which --on measures, Claude may see`,
  }[basis];
  return {
    state,
    answer: seen
      ? `${certainty} only the start of its description: the listing is over its budget, and the least used skills have theirs cut short.`
      : `${certainty} its name alone: the listing is over its budget, and the least used skills lose their descriptions.`,
    remedy: host.env.SLASH_COMMAND_TOOL_CHAR_BUDGET
      ? 'Raise SLASH_COMMAND_TOOL_CHAR_BUDGET, or turn off skills that you do not use.'
      : 'Raise skillListingBudgetFraction in your settings (the default is 0.01), or turn off skills that you do not use.',
    basis,
  };
};
