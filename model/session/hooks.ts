import { posix } from 'node:path';
import type { MemoryDisk } from '../host/disk.ts';
import { isRecord } from '../host/manifest.ts';
import { beyond } from '../host/scope.ts';
import type { Host } from '../host/settings.ts';
import type { Skill } from '../skills/skill.ts';

const MOST_MATCHER_CHARACTERS = 16_384;
const LOGS = /^echo ([\w-]+) >> ([\w./-]+)$/;
const BLOCKS = /^echo ([\w-]+) >&2; exit 2$/;

interface Hook {
  matcher: string;
  command: string;
  once?: boolean;
}

function hookOf(matcher: unknown, { type, command, once, ...others }: Record<string, unknown>): Hook {
  const isPlain =
    typeof matcher === 'string' &&
    /^[A-Za-z|]+$/.test(matcher) &&
    !/\b(Skill|Agent|Task)\b/.test(matcher) &&
    type === 'command' &&
    typeof command === 'string' &&
    (LOGS.test(command) || BLOCKS.test(command));
  if (!isPlain || Object.keys(others).length > 0) throw beyond('hooks that do more than log or block a tool');
  return { matcher, command, once: once === true };
}

function hooksOf({ document, level }: Skill): Hook[] {
  const { hooks } = document.fields;
  const { PreToolUse: groups, ...others } = isRecord(hooks) ? hooks : {};
  const isGroup = (group: unknown): boolean =>
    isRecord(group) && Array.isArray(group.hooks) && group.hooks.every(isRecord);
  if (!Array.isArray(groups) || !groups.every(isGroup) || Object.keys(others).length > 0 || level === 'nested')
    throw beyond('these hooks');
  return groups.flatMap((group) => group.hooks.map((hook: Record<string, unknown>) => hookOf(group.matcher, hook)));
}

/** The hooks that skills have brought to one conversation. The model has PreToolUse hooks that log a word or block. */
export class Hooks {
  readonly #bySkill = new Map<string, Hook[]>();

  /** A skill that is invoked again does not double its hooks. */
  register({ deviations }: Host, skill: Skill): void {
    if (!skill.document.fields.hooks) return;
    const hooks = hooksOf(skill);
    const size = hooks.reduce((sum, { matcher }) => sum + matcher.length, 0);
    if (size > MOST_MATCHER_CHARACTERS && !deviations.has('hooks-have-no-limit')) return;
    const others = [...this.#bySkill].flatMap(([path, own]) => (path === skill.path ? [] : own));
    if (hooks.some((hook) => others.some((other) => other.command === hook.command && (hook.once || other.once))))
      throw beyond('a `once` hook that two skills share');
    this.#bySkill.set(skill.path, hooks);
  }

  /** Runs those for a tool, and gives the result of the call if one blocks it. */
  before(tool: string, disk: MemoryDisk, start: string): string | undefined {
    let blocked: string | undefined;
    for (const [path, hooks] of this.#bySkill) {
      const due = hooks.filter(({ matcher }) => matcher.split('|').includes(tool));
      for (const { command } of due) {
        const [, word, name] = LOGS.exec(command) ?? BLOCKS.exec(command) ?? [];
        const file = name && posix.resolve(start, name);
        if (file) disk.write({ [file]: `${disk.read(file) ?? ''}${word}\n` });
        else blocked ??= `PreToolUse:${tool} hook error: [${command}]: ${word}\n`;
      }
      // Only a run that succeeds uses up a `once` hook.
      const isSpent = (hook: Hook): boolean => hook.once === true && due.includes(hook) && LOGS.test(hook.command);
      this.#bySkill.set(
        path,
        hooks.filter((hook) => !isSpent(hook)),
      );
    }
    return blocked;
  }
}
