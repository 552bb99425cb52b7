import fc from 'fast-check';
import { anyOf, oneOf } from './choices.ts';
import type { Has } from './features.ts';
import type { Project } from './project.ts';
import type { Action, Session } from './session.ts';

/** A command that succeeds on the plugin as it is now. */
function commandFor(session: Session, wish: 'switch' | 'update' | 'uninstall', newScope: string): string {
  const { plugin } = session;
  if (!plugin) {
    session.plugin = { scope: newScope, isOn: true };
    return `install pack@market --scope ${newScope}`;
  }
  if (wish === 'uninstall') session.plugin = undefined;
  if (wish !== 'switch') return `${wish} pack@market --scope ${plugin.scope}`;
  plugin.isOn = !plugin.isOn;
  return `${plugin.isOn ? 'enable' : 'disable'} pack@market`;
}

/** A plugin command, and mostly the new process or the reload that takes it up. */
export function pluginCommands(has: Has): fc.Arbitrary<Action> {
  const wishes = anyOf([3, 'switch'], [1, 'update', 'uninstall']);
  const scopes = anyOf([2, 'user'], [1, 'project']);
  const sequels = anyOf([1, 'resume', 'fresh', undefined], [!has('installed'), 'reload']);
  return fc.tuple(wishes, scopes, sequels).map(([wish, scope, sequel]) => (session) => {
    session.after(0, { plugin: commandFor(session, wish, scope) });
    const restart = sequel ?? (session.isPluginPending ? 'resume' : undefined);
    session.isPluginPending = !restart;
    if (restart === 'reload') session.turn({ say: '/reload-plugins' }, false);
    else if (restart) session.after(1, { restart });
  });
}

/** A new session with the SDK's options. */
export function sdkStarts({ skills }: Project): fc.Arbitrary<Action> {
  const names = [...new Set(skills.flatMap((skill) => skill.names))];
  const absent = fc.constant(undefined);
  return fc
    .record({
      skills: oneOf<'all' | string[] | undefined>([1, absent], [1, fc.constant('all')], [3, fc.subarray(names)]),
      settingSources: oneOf([1, absent], [2, fc.subarray<'user' | 'project' | 'local'>(['user', 'project', 'local'])]),
    })
    .map(({ skills: chosen, settingSources }) => (session) => {
      session.hasAgents = settingSources === undefined;
      session.after(0, { sdk: { ...(chosen && { skills: chosen }), ...(settingSources && { settingSources }) } });
    });
}
