import type { Plugin } from '../host/plugins.ts';
import { beyond } from '../host/scope.ts';
import type { Host } from '../host/settings.ts';
import { addedFolders, projectFolders } from '../skills/discovery.ts';
import { type Document, listField, parseDocument, textField } from '../skills/frontmatter.ts';
import { GENERAL_PROMPT } from './phrases.ts';

/** The tools that the model has, apart from Agent. */
export const TOOLS = ['Skill', 'Bash', 'Read', 'Write', 'Edit'];

export interface Agent {
  prompt: string;
  /** Those that it starts with, as a subagent. */
  skills: readonly string[];
  tools: readonly string[];
  hasMemory: boolean;
  model?: string;
  effort?: string;
}

export const GENERAL: Agent = { prompt: GENERAL_PROMPT, skills: [], tools: [...TOOLS, 'Agent'], hasMemory: true };
const READ_ONLY: Agent = { prompt: '', skills: [], tools: ['Skill', 'Bash', 'Read'], hasMemory: false };
const BUILT_IN = new Map([
  ['general-purpose', GENERAL],
  ['Explore', READ_ONLY],
  ['Plan', READ_ONLY],
]);
const OTHER_BUILT_IN = /^(claude|claude-code-guide|statusline-setup|fork|explore|plan)$/i;
const FIELDS = ['name', 'description', 'skills', 'tools', 'disallowedTools', 'model', 'effort'];
const ENTRY = /[^\s,]+/g;

export interface AgentFile extends Document {
  type: string;
}

function filesIn({ disk, deviations }: Host, folder: string, prefix = ''): AgentFile[] {
  return disk.list(folder).map((name) => {
    const document = parseDocument(disk.read(`${folder}/${name}`) ?? '', deviations);
    const { name: own, description } = document.fields;
    // One that the model cannot read might have any name.
    return { ...document, type: name.endsWith('.md') && typeof own === 'string' && description ? prefix + own : '' };
  });
}

export function agentFiles(host: Host, plugins: readonly Plugin[]): AgentFile[] {
  const owners = new Set([host.managed, host.home, ...projectFolders(host), ...addedFolders(host)]);
  return [
    ...[...owners].flatMap((folder) => filesIn(host, `${folder}/.claude/agents`)),
    ...plugins
      .filter(({ state }) => state === 'loaded')
      .flatMap(({ folder, name, manifests }) =>
        manifests.some(({ agents }) => agents)
          ? { type: '', fields: {}, body: '' }
          : filesIn(host, `${folder}/agents`, `${name}:`),
      ),
  ];
}

function agentIn({ fields, body }: AgentFile): Agent {
  const stranger = Object.keys(fields).find((key) => !FIELDS.includes(key));
  if (stranger) throw beyond(`an agent's ${stranger}`);
  const [skills = [], given = [], barred = []] = [fields.skills, fields.tools, fields.disallowedTools].map((field) =>
    listField(field, ENTRY),
  );
  if (('tools' in fields && given.length === 0) || [...given, ...barred].some((tool) => !GENERAL.tools.includes(tool)))
    throw beyond("an agent's other tools");
  const model = textField(fields.model);
  return {
    prompt: body,
    skills,
    tools: (given.length > 0 ? given : GENERAL.tools).filter((tool) => !barred.includes(tool)),
    hasMemory: true,
    model: model === 'inherit' ? undefined : model,
    effort: textField(fields.effort),
  };
}

/** Undefined if there surely is none. */
export function agentOf(files: readonly AgentFile[], type: string): Agent | undefined {
  const [own, ...others] = files.filter((file) => file.type === type);
  if (others.length > 0) throw beyond('two agents of one name');
  if (own) return agentIn(own);
  if (BUILT_IN.has(type)) return BUILT_IN.get(type);
  if (OTHER_BUILT_IN.test(type) || files.some((file) => !file.type || file.type.endsWith(`:${type}`)))
    throw beyond(`the agent ${type}`);
  return undefined;
}

/** The agent of `--agent`. It gives the session its prompt and tools, and none of its skills. */
export function mainAgentOf(files: readonly AgentFile[], type: string): Agent {
  const agent = agentOf(files, type);
  if (!agent || BUILT_IN.has(type)) throw beyond(`the agent ${type} as the main session`);
  if (agent.model || agent.effort) throw beyond("the model or effort of the main session's agent");
  return agent;
}
