import { posix } from 'node:path';
import { inputText, type ToolUse } from '../../spec/language/calls.ts';
import { isWithin } from '../../spec/language/paths.ts';
import type { ToolEvent } from '../../spec/language/trace.ts';
import { beyond } from '../host/scope.ts';
import type { Host } from '../host/settings.ts';
import { parseScript } from '../host/shell.ts';
import type { Build } from './build.ts';
import type { Request } from './permissions.ts';
import { noSuchTool } from './phrases.ts';
import { authorise, stanceOn, type TurnState } from './turn-state.ts';

interface FileInput {
  file_path: string;
  content?: string;
  old_string?: string;
  new_string?: string;
}

function requestFor(host: Host, use: ToolUse): Exclude<Request, { tool: 'Skill' }> {
  const [tool, input] = [use.name, inputText(use)];
  if (tool === 'Bash') return { tool, commands: parseScript(host, input) };
  if (tool !== 'Read' && tool !== 'Write' && tool !== 'Edit') throw beyond(`the tool ${tool}`);
  if (tool !== 'Read' && /\/\.(claude|git)\//.test(input)) throw beyond("Claude's changes to protected folders");
  return { tool, path: input };
}

/** What fails before anybody is asked. */
function isInvalid(build: Build, { name, input }: ToolUse): boolean {
  const { file_path: path, old_string: from = '' } = input as unknown as FileInput;
  const text = build.disk.read(path);
  if (name !== 'Edit') return false;
  return from === '' ? Boolean(text) : text?.split(from).length !== 2;
}

function isUnreadOutside({ host, disk, files }: Build, path: string): boolean {
  return !isWithin(path, host.start) && disk.exists(path) && !files.has(path);
}

/** Carries out a Read, Write or Edit that is allowed. */
function useFile(build: Build, { name, input }: ToolUse): { outcome: 'ran' | 'failed'; result: string } {
  const { file_path: path, content, old_string: from = '', new_string: to = '' } = input as unknown as FileInput;
  const text = build.disk.read(path);
  if (name !== 'Read') {
    build.disk.write({ [path]: content ?? (text ?? '').replace(from, () => to) });
    build.used(path, 'written');
    return { outcome: 'ran', result: '' };
  }
  const isRepeat = build.host.deviations.has('repeated-read-is-a-note') && build.files.hasRead(path);
  if (text !== undefined && !isRepeat) {
    build.used(path, 'read');
    return { outcome: 'ran', result: text };
  }
  // A read that gives no text leaves no record of the file, and still loads the skills and memory of its folder.
  build.library.use(path);
  build.loadMemoryFor(path);
  return { outcome: text === undefined ? 'failed' : 'ran', result: '' };
}

/** Claude calls Bash, Read, Write or Edit. */
export function callTool(turn: TurnState, use: ToolUse): ToolEvent {
  const { build } = turn;
  const event = { kind: 'tool', name: use.name, input: inputText(use), asked: false } as const;
  const request = requestFor(build.host, use);
  if (!build.tools.includes(use.name)) return { ...event, outcome: 'refused', result: noSuchTool(use.name) };
  if (request.tool !== 'Bash' && isInvalid(build, use) && stanceOn(turn, request) !== 'deny')
    return { ...event, outcome: 'failed' };
  if (request.tool === 'Write' && isUnreadOutside(build, request.path))
    throw beyond('a write over an unread file outside the start folder');
  const blocked = build.hooks.before(use.name, build.disk, build.host.start);
  if (blocked) return { ...event, outcome: 'refused', result: blocked };
  const { asked, allowed } = authorise(turn, request);
  if (!allowed) return { ...event, asked, outcome: 'refused', result: '' };
  if (request.tool !== 'Bash') return { ...event, asked, ...useFile(build, use) };
  const output = build.runScript(request.commands);
  return { ...event, asked, outcome: output === undefined ? 'failed' : 'ran', result: output?.trimEnd() ?? '' };
}

/** Adds the files that a text names with `@`. */
export function attachMentions(turn: TurnState, text: string): void {
  const { build } = turn;
  for (const [, name = ''] of text.includes('@') ? text.matchAll(/(?<=^|\s)@(\S+)/g) : []) {
    const path = posix.resolve(build.host.start, name);
    if (build.disk.read(path) !== undefined && stanceOn(turn, { tool: 'Read', path }) !== 'deny')
      build.conversation.add(useFile(build, { name: 'Read', input: { file_path: path } }).result);
  }
}
