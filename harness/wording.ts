import type { Attachment } from '../spec/trace.ts';

// Every match on Claude Code's own words is in this file.

const REMINDER_END = String.raw`\n<\/system-reminder>(?=\s*(?:$|<system-reminder>))`;
const LISTING = new RegExp(
  String.raw`(?:^|\n)The following skills are available for use with the Skill tool:\n\n([\s\S]*?)(?:${REMINDER_END}|\n\n(?!- )(?=[A-Z<#])(?![\s\S]*<\/system-reminder>)|$)`,
  'g',
);
const ATTACHMENTS = new RegExp(
  String.raw`(?:^|\n)The following skills were invoked [\s\S]*?\n\n(### Skill: [\s\S]*?)(?:${REMINDER_END}|$)`,
);
const ATTACHMENT_HEAD = /(?:^|\n\n---\n\n)### Skill: (.+)\nPath: .*\n\n/;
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
export function isVariantsNote(text: string): boolean {
  return /^<system-reminder>\s*Directory-scoped variants/.test(text);
}

export function isReminder(text: string): boolean {
  return text.startsWith('<system-reminder>');
}

/** Text that the build wraps around a conversation, as opposed to a skill's body or the user's words. */
export function isFraming(text: string): boolean {
  return /^(<system-reminder>|<local-command-|<command-(name|message)>|\(Re-invocation of \/|\[Request interrupted)/.test(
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

export function listingsIn(text: string): string[] {
  if (!text.includes('The following skills are available')) return [];
  return [...text.matchAll(LISTING)].map((match) => match[1] ?? '');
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

export function attachmentsIn(text: string): Attachment[] | undefined {
  const section = text.includes('The following skills were invoked') && ATTACHMENTS.exec(text)?.[1];
  if (!section) return undefined;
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

/** What the terminal shows. */
export const SCREEN = {
  /** The input box: a prompt sign between two rules. Its text is the first group. */
  input: /^─{20,}.*\n[❯>][ \u00a0]?(.*(?:\n(?!─{20}).*)*)\n─{20,}/m,
  busy: /esc to interrupt|Compacting conversation/i,
  /** The choice that a dialog's cursor is on. */
  choice: /^ +❯ (?:\d\. )?(Yes|No)\b/m,
  permission: /Do you want to (proceed|create|make this edit|overwrite)|Use skill/,
  localOutput: /⎿/,
  notRun: /Unknown (command|skill|slash command)|can only be invoked by Claude|disabled via skillOverrides/,
} as const;

export function isMemory(text: string): boolean {
  return text.includes('Contents of ');
}

export function isCutForCompaction(text: string): boolean {
  return text.slice(-400).includes('[... skill content truncated');
}
