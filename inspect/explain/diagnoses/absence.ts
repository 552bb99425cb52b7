import { closest, distance } from 'fastest-levenshtein';
import { parentOf } from '../../../model/host/disk.ts';
import type { Plugin } from '../../../model/host/plugins.ts';
import type { Host } from '../../../model/host/settings.ts';
import { projectFolders } from '../../../model/skills/discovery.ts';
import type { Answer } from '../../../reports/schema/explanation.ts';
import { isWithin } from '../../../spec/language/paths.ts';
import type { Candidate } from '../inventory.ts';
import { shown } from '../shown.ts';
import type { Case, Diagnosis } from './case.ts';
import { answerOf } from './findings.ts';

type Told = Omit<Answer, 'basis'>;

function inPlugin(host: Host, { id, name, state, switchedIn, flaw }: Plugin): Told {
  const file = switchedIn ? shown(host, switchedIn) : '~/.claude/settings.json';
  const [why, remedy] = {
    disabled: [
      switchedIn ? `is disabled in ${file}` : 'is not enabled',
      `Set "${id}" to true under enabledPlugins in ${file}, then start a new session.`,
    ],
    invalid: [`has an invalid manifest: ${flaw}`, 'Mend its .claude-plugin/plugin.json, then start a new session.'],
    missing: ['is not installed for this project', `Run claude plugin install ${id}, then start a new session.`],
    shadowed: [
      `loses to another plugin named ${name}`,
      'Rename one of them in its plugin.json, or remove one, then start a new session.',
    ],
  }[state as string] ?? ['does not load in a folder that is not trusted', 'Accept the trust dialog.'];
  return { state: 'plugin-off', answer: `It is in the plugin ${id}, which ${why}.`, remedy: remedy ?? '' };
}

function outOfReach(host: Host, name: string, { path, place }: NonNullable<Candidate['elsewhere']>): Told {
  const answer = `It never loaded: it is ${shown(host, path)},`;
  if (place === 'other-tool')
    return {
      state: 'misplaced',
      answer: `${answer} and Claude Code does not read .agents.`,
      remedy: `Link ${shown(host, parentOf(path).replace(/\/\.agents\//, '/.claude/'))} to it, or move it there, then start a new session.`,
    };
  if (place === 'main-checkout')
    return {
      state: 'outside-start',
      answer: `${answer} in the main checkout, and this worktree does not get it from there.`,
      remedy: `Copy ${name} into this worktree's .claude, or commit it, then start a new session.`,
    };
  const folder = path.slice(0, path.lastIndexOf('/.claude/'));
  return {
    state: 'outside-start',
    answer: `${answer} and ${isWithin(folder, host.start) ? 'git ignores its folder' : 'it is neither in nor above the start folder'}.`,
    remedy: `Start Claude Code there, or with --add-dir ${shown(host, folder)}.`,
  };
}

function unreadable(host: Host, path: string): Told {
  return {
    state: 'not-loaded',
    answer: `It never loaded: ${shown(host, path)} is missing or cannot be read.`,
    remedy: 'Make it a file that you may read, then run /reload-skills.',
  };
}

function notFound({ name, known }: Case): Told {
  const bare = known.map((other) =>
    (name.includes(':') ? other : other.slice(other.lastIndexOf(':') + 1)).toLowerCase(),
  );
  const nearest = closest(name.toLowerCase(), bare);
  const meant =
    nearest && distance(nearest, name.toLowerCase()) <= (name.length > 5 ? 2 : 1) && known[bare.indexOf(nearest)];
  return {
    state: 'not-found',
    answer: `No skill or command of that name is in this project, your own skills, your plugins or the session.${meant ? ` Did you mean ${meant}?` : ''}`,
    remedy: meant ? `Type /${meant}.` : `Check the name, or create .claude/skills/${name}/SKILL.md.`,
  };
}

function whyAbsent(question: Case): Told {
  const { name, elsewhere, unloaded, findings, inventory } = question;
  const { host, plugins } = inventory;
  const plugin = unloaded?.plugin ?? plugins.find((own) => own.state !== 'loaded' && own.name === name.split(':')[0]);
  if (plugin) return inPlugin(host, plugin);
  const stray = findings.find(({ kind, rule }) => kind === 'not-loaded' && rule !== 'nested.gitignored');
  if (stray && host.disk.exists(stray.file) && host.disk.read(stray.file) === undefined)
    return unreadable(host, stray.file);
  if (stray) return answerOf(question, stray);
  if (elsewhere) return outOfReach(host, name, elsewhere);
  const folder = [host.config, ...projectFolders(host).map((own) => `${own}/.claude`)].find((owner) =>
    host.disk.list(`${owner}/skills`).includes(name),
  );
  return folder ? unreadable(host, `${folder}/skills/${name}/SKILL.md`) : notFound(question);
}

/** A session may have a skill that the files here do not account for: a bundled one, or one that a flag brought. */
export const neverLoaded: Diagnosis = (question) => {
  const { skill, history } = question;
  return (
    !skill &&
    !history?.listed &&
    !history?.invocation &&
    !history?.compaction && { ...whyAbsent(question), basis: 'files' }
  );
};
