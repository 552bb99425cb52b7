import type { Content } from './scenario.ts';

type Parts = Extract<Content, unknown[]>;

/** The marker in the body of `skill(name)`. It ends in a dot, so that no marker contains another. */
export function marker(name: string): string {
  return `BODY-${name}.`;
}

/** A SKILL.md or command file with a description, further header lines and a body. */
export function skillText(name: string, header = '', body: string | Parts = `${marker(name)}\n`): Content {
  const opening = `---\ndescription: About ${name}\n${header && `${header}\n`}---\n`;
  return typeof body === 'string' ? opening + body : [opening, ...body];
}

/** An entry for `files`: the skill `name` in `folder`'s `.claude/skills`. */
export function skill(
  name: string,
  { folder = '.', header, body }: { folder?: string; header?: string; body?: string | Parts } = {},
): Record<string, Content> {
  const prefix = folder === '.' ? '' : `${folder}/`;
  return { [`${prefix}.claude/skills/${name}/SKILL.md`]: skillText(name, header, body) };
}

/** An entry for `files`: a skill that renders to exactly `length` characters. */
export function skillOfLength(name: string, length: number, unit?: string): Record<string, Content> {
  return skill(name, { body: [`${marker(name)}\n`, { fillTo: length, ...(unit && { with: unit }) }, `\nEND-${name}.`] });
}

/** An entry for `files`: settings, by default the user's, whose allow rules apply in an untrusted folder too. */
export function settings(values: object, file = '~/.claude/settings.json'): Record<string, Content> {
  return { [file]: JSON.stringify(values) };
}
