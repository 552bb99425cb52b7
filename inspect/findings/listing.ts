import { textField } from '../../model/skills/frontmatter.ts';
import { overrideOf } from '../../model/skills/visibility.ts';
import { type Case, isCutByBudget, type Spot } from './case.ts';
import { excerpt, fieldIn } from './written.ts';

type Cause = Pick<Spot, 'severity' | 'rule' | 'message' | 'remedy'> & { key?: string };

const SUPPORTING = /\/(references?|templates|examples)\/|\/README\.md$/i;

function whyUnlisted(one: Case): Cause | undefined {
  const { host, skill, predicted } = one;
  const state = overrideOf(host, one);
  if (!skill.forClaude && skill.forUser) return undefined;
  if (!skill.forClaude)
    return {
      severity: 'warning',
      key: 'user-invocable',
      rule: 'visibility.both-gates',
      message: 'It is hidden from both Claude and the user, so nobody can invoke it.',
      remedy: 'Remove `user-invocable` or `disable-model-invocation`.',
    };
  if (state === 'off' || state === 'user-invocable-only')
    return {
      severity: 'note',
      rule: 'visibility.overrides',
      message: `skillOverrides in the settings has it as "${state}".`,
      remedy: 'Remove that entry from the settings.',
    };
  if (skill.paths.length > 0 && !predicted.listed)
    return {
      severity: 'error',
      key: 'paths',
      rule: 'paths.activation',
      message: 'No file can match `paths`, which is read as a .gitignore is.',
      remedy: 'Leave out the ./ at the start of each pattern.',
    };
  if (skill.kind === 'command' && !one.written.header && SUPPORTING.test(skill.path.slice(skill.folder.length)))
    return {
      severity: 'note',
      rule: 'listing.plugin-without-description',
      message: 'It looks like a supporting file, and loads as a command that has no description.',
      remedy: 'Move it out of the commands folder, or give it a `description`.',
    };
  if (skill.level === 'plugin' && !textField(skill.document.fields.description))
    return {
      severity: 'error',
      rule: 'listing.plugin-without-description',
      message: "It has no description, and a plugin's skill or command without one is left out of the listing.",
      remedy:
        'Give it a header with a `description`, or with `disable-model-invocation: true` if it is only to be typed.',
    };
  return {
    severity: 'error',
    rule: 'visibility.default',
    message: 'This build leaves it out of the listing, for no cause that is known.',
    remedy: 'Type it, or try another build.',
  };
}

export function notListed(one: Case): Spot | undefined {
  const cause = one.sight.listed === false && whyUnlisted(one);
  if (!cause) return undefined;
  const { key = '', ...told } = cause;
  return { kind: 'not-listed', line: fieldIn(one.written, key)?.line ?? 1, ...told, gets: 'no entry in the listing' };
}

function overBudget({ sight, predicted }: Case, what: string): Cause {
  return {
    severity: 'warning',
    rule: 'listing.within-budget',
    message: `The listing is over its budget, and this skill ${sight === predicted ? 'is likely to lose' : 'loses'} ${what} until it is among the most used.`,
    remedy:
      'Shorten the descriptions, hide some skills with `disable-model-invocation`, or raise skillListingBudgetFraction in the settings.',
  };
}

function whyDropped(one: Case): Cause {
  if (overrideOf(one.host, one) !== 'name-only') return overBudget(one, 'its description');
  return {
    severity: 'note',
    rule: 'visibility.overrides',
    message: 'skillOverrides in the settings has it as "name-only".',
    remedy: 'Remove that entry from the settings.',
  };
}

/** White space and invisible characters make no difference to a reader. */
const plain = (text: string): string => text.replace(/[\s\p{C}\p{Default_Ignorable_Code_Point}]+/gu, ' ').trim();

/** Of a description that was cut, the place of the cut. */
const endOf = (gets: string): string => excerpt(gets, gets.endsWith('…') ? gets.length - 60 : 0);

function whyAltered({ written, sight }: Case, meant: string, gets: string): Cause | undefined {
  const value = fieldIn(written, 'description')?.value ?? '';
  const warning = (rule: string, message: string, remedy: string): Cause => ({
    severity: 'warning',
    rule,
    message,
    remedy,
  });
  if (/^[^"'>|].*\s#/.test(value) && !gets.startsWith(plain(value)) && !gets.endsWith('…'))
    return warning(
      'frontmatter.odd-values',
      'A # after a space starts a comment, so the description ends there.',
      'Put the description in quotes.',
    );
  if (typeof written.fields.description === 'object' && (value !== '' || written.fields.description !== null))
    return warning(
      'frontmatter.odd-values',
      'YAML does not read this value as a text, so it is no description.',
      'Put the description in quotes.',
    );
  if (written.keys.filter(({ key, under }) => key === 'description' && !under).length > 1)
    return warning(
      'frontmatter.odd-values',
      'The header has two descriptions, and only the last counts.',
      'Join them into one.',
    );
  if (gets.startsWith(meant) || !textField(written.fields.description)) return undefined;
  if (gets.endsWith('…') && meant.startsWith(gets.slice(0, -8)))
    return warning(
      'listing.description-cap',
      `The listing cuts it at ${sight.description?.length} characters, \`when_to_use\` included.`,
      'Shorten it, and put what matters first.',
    );
  return warning(
    'listing.description',
    'This build lists another description than the one in the header.',
    'Put the description in quotes, on one line.',
  );
}

/** What the header itself does to a description. */
function flawedDescription(one: Case, description: string): Spot | undefined {
  const { written } = one;
  const field = fieldIn(written, 'description');
  if (!field) return undefined;
  // A nested skill's scope is put between the two.
  const parts = one.skill.level === 'nested' ? ['description'] : ['description', 'when_to_use'];
  const unescaped = (text: string): string => plain(text.replaceAll('&lt;', '<').replaceAll('&gt;', '>'));
  const meant = unescaped(parts.flatMap((key) => textField(written.fields[key]) ?? []).join(' - '));
  const gets = unescaped(description);
  const cause = whyAltered(one, meant, gets);
  return (
    cause && {
      kind: 'description-altered',
      line: field.line,
      ...cause,
      written: excerpt(field.value || meant),
      gets: endOf(gets),
    }
  );
}

export function changedDescription(one: Case): Spot | undefined {
  const { description } = one.sight;
  if (description === undefined) return undefined;
  const line = fieldIn(one.written, 'description')?.line ?? 1;
  if (description === '') return { kind: 'description-dropped', line, ...whyDropped(one), gets: 'its name alone' };
  if (!isCutByBudget(one)) return flawedDescription(one, description);
  const cause = overBudget(one, 'the end of its description');
  return { kind: 'description-altered', line, ...cause, gets: endOf(description) };
}
