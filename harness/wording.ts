import type { Attachment, Refusal } from '../spec/language/trace.ts';

// Every match on Claude Code's own words is in this file or, for its screen, in drivers/terminal/wording.ts.

const REMINDER_END = /\n<\/system-reminder>(?=\s*(?:$|<system-reminder>))/;
const LISTING_START = /(?:^|\n)The following skills are available for use with the Skill tool:\n\n/;
const SHORTENED_NOTE = /\n\nThis list is shortened to save room.*/;
const ATTACHMENTS_START = /(?:^|\n)The following skills were invoked [\s\S]*?\n\n(?=### Skill: )/;
const ATTACHMENT_HEAD = /(?:^|\n\n---\n\n)### Skill: (.+)\nPath: .*\n\n/;
const CUT_NOTE = /\n\n\[\.\.\. skill content truncated[^\]\n]*\]/;
/** In a request it is a reminder. A transcript has the bare text. */
const RELOAD =
  /^(?:<system-reminder>\n\(Reload of \/.*\)\n\n([\s\S]*)\n<\/system-reminder>\n*|\(Reload of \/.*\)\n\n([\s\S]*))$/;
const BASE_DIRECTORY = /^Base directory for this skill: (.*)\n\n/;

export const SKILL_TOOL = 'Skill';

/** Built-in commands that act locally, so that typing one invokes no skill. */
const LOCAL_COMMANDS = 'add-dir autocompact cd clear compact context model reload-plugins reload-skills skills';

export function isLocalCommand(name: string): boolean {
  return LOCAL_COMMANDS.split(' ').includes(name);
}

export function versionIn(output: string): string | undefined {
  return /^(\d+\.\d+\.\d+)\S* \(Claude Code\)/m.exec(output)?.[1];
}

export function unknownFlagIn(stderr: string): string | undefined {
  return /unknown option '(.+?)'/.exec(stderr)?.[1];
}

export function isUnknownModelNotice(stderr: string): boolean {
  return stderr.includes('[claude-code:unrecognized_model]');
}

export function versionInUserAgent(userAgent = ''): string | undefined {
  return /^claude-cli\/(\d+\.\d+\.\d+)/.exec(userAgent)?.[1];
}

/** The API's refusal, by which a build learns that the window is full. */
export const TOO_LONG = 'prompt is too long';

export function isSummaryPrompt(text: string): boolean {
  return text.includes('Your task is to create a detailed summary') && text.includes('<summary>');
}

export function summaryReply(text: string): string {
  return `<summary>${text}</summary>`;
}

export function isWarmUp(text: string): boolean {
  return text.trim() === 'Warmup';
}

/** A reminder that comes as a message of its own, as a skill's text does. */
export function isOwnMessage(text: string): boolean {
  return /^<system-reminder>\s*(Directory-scoped variants|\(Reload of \/|Contents of \/)/.test(text);
}

export function isReminder(text: string): boolean {
  return text.startsWith('<system-reminder>');
}

/** Text that the build wraps around a conversation, as opposed to a skill's body or the user's words. */
export function isFraming(text: string): boolean {
  if (reloadedText(text) !== undefined) return false;
  return /^(<system-reminder>|<local-command-|<command-(name|message)>|\(Re-invocation of \/|\[Request interrupted|The user sent a new message while you were working)/.test(
    text,
  );
}

export function isAlreadyLoadedNote(text: string): boolean {
  return /^Skill \/.+? (is already loaded above|was loaded earlier)/.test(text);
}

/** What a successful result of the Skill tool says. */
export function skillResult(text: string): { skill: string; forked: boolean } | undefined {
  const match = /^(?:Launching skill: (.+)|Skill "(.+?)" (?:completed|launched) \(forked)/m.exec(text);
  return match ? { skill: match[1] ?? match[2] ?? '', forked: match[1] === undefined } : undefined;
}

/** The tags before a typed skill's body. Local commands put the same tags in another order. */
export function typedSkillIn(text: string): { skill: string; args: string } | undefined {
  const tags = /^<command-message>.*<\/command-message>\n<command-name>\/?(.*)<\/command-name>/.exec(text);
  if (!tags) return undefined;
  return { skill: tags[1] ?? '', args: /<command-args>([\s\S]*)<\/command-args>/.exec(text)?.[1] ?? '' };
}

export function localCommandIn(text: string): string | undefined {
  return /^<command-name>\/?(.*?)<\/command-name>/.exec(text)?.[1];
}

export function isLocalOutput(text: string): boolean {
  return /^<(local-command-|bash-(input|stdout|stderr))/.test(text);
}

export function isInterruption(text: string): boolean {
  return text.startsWith('[Request interrupted');
}

/** Whether an error result is a refusal by a rule, a hook or the user. */
export function isRefusal(result: string): boolean {
  return /denied|deny rule|hook error|doesn't want to|requires approval|requested permissions|No such tool available|blocked|disallowed/i.test(
    result,
  );
}

export function withoutReminders(result: string): string {
  return result.replace(/\s*<system-reminder>[\s\S]*$/, '');
}

/** On current models, reminders follow one another in one message, with only a blank line between them. */
const NEXT_REMINDER = new RegExp(
  `\n\n(?=${[
    'The following (?:skills|tools|deferred tools|agent types)',
    'The text of these skills was cut short',
    'Available agent types for the ',
    'New agent types are now available',
    '# Environment\nYou have been invoked',
    '# MCP Server Instructions',
    'You are powered by the model',
    "Today's date is ",
    '<total_tokens>',
    'Called the Read tool with ',
    String.raw`Contents of /\S+`,
    String.raw`Note: /\S+ was (?:read|modified)`,
    String.raw`\w+(?::\w+)? hook (?:success|additional context): `,
  ].join('|')})`,
);

/** A part of a text that the build opened with its own words. */
export interface Section {
  before: string;
  /** Up to the closing tag. With none, all the rest of the text. */
  text: string;
  /** What follows the closing tag; absent if there is none. */
  after?: string;
}

function sectionOf(text: string, start: RegExp): Section | undefined {
  const opening = start.exec(text);
  if (!opening) return undefined;
  const [before, rest] = [text.slice(0, opening.index), text.slice(opening.index + opening[0].length)];
  const end = REMINDER_END.exec(rest);
  return end ? { before, text: rest.slice(0, end.index), after: rest.slice(end.index) } : { before, text: rest };
}

export function listingSection(text: string): Section | undefined {
  const section = text.includes('The following skills are available') ? sectionOf(text, LISTING_START) : undefined;
  return section && { ...section, text: withoutShortenedNote(section.text) };
}

/** A listing that has cut descriptions ends in a note on that, which is no part of its last entry. */
export const withoutShortenedNote = (listing: string): string => listing.replace(SHORTENED_NOTE, '');

export function attachmentsSection(text: string): Section | undefined {
  return text.includes('The following skills were invoked') ? sectionOf(text, ATTACHMENTS_START) : undefined;
}

/** Where the first known reminder from `from` on is parted from the text before it; else the text's length. */
export function nextReminder(text: string, from = 0): number {
  const offset = text.slice(from).search(NEXT_REMINDER);
  return offset < 0 ? text.length : from + offset;
}

/** The end of the first note about a cut from `from` on. */
export function endOfCutNote(text: string, from: number): number | undefined {
  const note = CUT_NOTE.exec(text.slice(from));
  return note ? from + note.index + note[0].length : undefined;
}

/** The earlier text that a build gives in place of running a skill again. */
export function reloadedText(text: string): string | undefined {
  const [, reminded, bare] = RELOAD.exec(text) ?? [];
  return reminded ?? bare;
}

/** The oldest builds list skills in the Skill tool's description. */
export function listingInToolDescription(text: string): string[] {
  return text.split('\nAvailable skills:\n').slice(1);
}

/** A listing's names and descriptions. Some builds let a description span lines. */
export function entriesOf(listing: string): [name: string, description: string][] {
  return `\n${listing}`
    .split('\n- ')
    .slice(1)
    .map((entry) => {
      const [, name = '', description = ''] = /^(.*?)(?: \(.*?\))?(?:: ([\s\S]*)|\n[\s\S]*)?$/.exec(entry) ?? [];
      return [name, description.trimEnd()];
    });
}

export function attachmentsOf(section: string): Attachment[] {
  const [, ...parts] = section.split(ATTACHMENT_HEAD);
  return parts.flatMap((skill, index) => (index % 2 ? [] : [{ skill, text: attachedText(parts[index + 1] ?? '') }]));
}

/** The oldest builds attach a skill as the JSON of its content blocks. */
export function attachedText(content: string): string {
  if (!content.startsWith('[{"type":"text","text":"')) return content;
  try {
    return (JSON.parse(content) as { text: string }[]).map((block) => block.text).join('');
  } catch {
    return content;
  }
}

export function baseDirectoryOf(body: string): string | undefined {
  return BASE_DIRECTORY.exec(body)?.[1];
}

/** Whether a tool's result says that a fork or subagent goes on in the background. */
export function isBackgroundLaunch(result: string): boolean {
  return /^Skill ".+" launched \(forked execution, running in the background|^(Async agent|Workflow) launched/.test(
    result,
  );
}

/** The background tasks whose end a text reports. */
export function finishedTasksIn(text: string): string[] {
  return [...text.matchAll(/<task-notification>\s*<task-id>(.*?)<\/task-id>/g)].map((match) => match[1] ?? '');
}

export function isSkillQuestion(question: string): boolean {
  return question.includes('Use skill');
}

export function isMemory(text: string): boolean {
  return text.includes('Contents of ');
}

export function isCutForCompaction(text: string): boolean {
  return text.slice(-400).includes('[... skill content truncated');
}

/** A build that changes its wording must give an error. Otherwise what went unrecognised would pass for absent. */
export function unrecognised(what: string): Error {
  return new Error(`the build's wording for ${what} is not recognised; this version needs a newer skill-conformance`);
}

const DEFERRED = /^The following deferred tools are (no longer )?.*available.*:\n((?:[\w.-]+(?:\n|$))+)/gm;

/** The tools that a text announces by name alone, or withdraws, in order. */
export function deferredToolsIn(text: string): { name: string; isOffered: boolean }[] {
  return [...text.matchAll(DEFERRED)].flatMap(([, withdrawn, names = '']) =>
    names
      .trim()
      .split('\n')
      .map((name) => ({ name, isOffered: !withdrawn })),
  );
}

const REFUSALS: [Refusal, RegExp][] = [
  ['command-not-allowed', /^Shell command permission check failed/],
  ['command-failed', /^(Shell|Bash) command (failed|interrupted)/],
  ['unknown-name', /^Unknown (skill|slash command|command)/],
  [
    'hidden',
    /^(Skill .* (due to disable-model-invocation|is disabled .*skillOverrides)|This skill can only be invoked by Claude)/,
  ],
  ['denied', /^(Skill execution blocked by permission|Permission (to use|for this action)|PreToolUse:\w+ hook)/],
  [
    'declined',
    /^(The user (doesn't want to|denied)|Claude requested permissions|Execute skill:|This command requires approval)/,
  ],
];

/** Why a call or a typed skill did not run, if a text says so. */
export function refusalIn(text: string): Refusal | undefined {
  const words = text.slice(0, 400).replace(/^(<tool_use_error>|<local-command-std(out|err)>)?(Error: )?/, '');
  return REFUSALS.find(([, pattern]) => pattern.test(words))?.[0];
}

/** Whether a refused call was put to the user. Escape in the middle of a call is worded as a refusal by the user too. */
export function isUnansweredPrompt(result: string): boolean {
  return /^(This command requires approval|Claude requested permissions)/.test(result);
}

/** A message that is a slash and a name, which a transcript has bare if the skill was forked or is not for the user. */
export function bareCommandIn(text: string): string | undefined {
  return /^\/([\w:.-]{1,200})(\s|$)/.exec(text)?.[1];
}

/** The skill that a notice says was typed and is turned off, or runs in the background. */
export function skillInNotice(text: string): { skill: string; forked: boolean } | undefined {
  const [, off, forked] =
    /^(?:<local-command-stdout>)?Skill "(.{1,200}?)" is disabled via|<forked-skill-launch>.*"skillName":"(.{1,200}?)"/.exec(
      text,
    ) ?? [];
  return off || forked ? { skill: off ?? forked ?? '', forked: !off } : undefined;
}
