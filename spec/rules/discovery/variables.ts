import { withSetup, withStep } from '../../judging/counter-cases.ts';
import { docs, examples, type Rule, since } from '../../judging/rule.ts';
import { control, skill } from '../../language/authoring.ts';
import { ADDED_FOLDERS, inNovember, LIVE } from '../sections.ts';

const VARIABLES = docs('env-vars', 'variables');
const SAFE_MODE: Record<string, string> = { CLAUDE_CODE_SAFE_MODE: '1' };
const EXTRA = '<above>/extra';
const ADDED = ['--add-dir', '<sandbox:above>/extra'];

export const rules: Rule[] = examples((claim) => ({
  title: 'An added folder, under the variables and flags that turn skills off',
  terminal: false,
  args: ADDED,
  env: { CLAUDE_CODE_SIMPLE: '1' },
  files: { ...skill('own'), ...skill('mine', { folder: '~' }), ...skill('added', { folder: EXTRA }) },
  steps: [
    {
      say: '/added',
      expect: claim(
        'discovery.bare-by-variable',
        VARIABLES,
        '`CLAUDE_CODE_SIMPLE=1` leaves only the skills of added folders, as `--bare` does.',
        { invoked: ['added'], commands: { own: false, mine: false } },
        { effect: 'medium', counter: withSetup({ env: {} }) },
      ),
    },
    {
      write: skill('late', { folder: EXTRA }),
      reload: 'watch',
      expect: claim(
        'live.not-in-bare-mode',
        LIVE,
        'Bare mode does not notice a new skill.',
        { announced: false },
        { effect: 'better', counter: withSetup({ env: {} }) },
      ),
    },
    { restart: 'fresh', env: SAFE_MODE },
    {
      say: 'hello',
      expect: claim(
        'discovery.safe-mode-by-variable',
        since('2.1.169', VARIABLES),
        "`CLAUDE_CODE_SAFE_MODE=1` loads none of the user's skills, as `--safe-mode` does.",
        { unlisted: ['own', 'mine', 'added'] },
        { effect: 'medium', counter: withStep(3, { restart: 'fresh', env: {} }) },
      ),
    },
    { restart: 'fresh', env: {}, args: [...ADDED, '--setting-sources', 'user'] },
    {
      say: 'hello',
      expect: [
        control({ listed: ['mine'] }, 'discovery.add-dir-needs-project-source'),
        claim(
          'discovery.add-dir-needs-project-source',
          inNovember(ADDED_FOLDERS),
          "`--setting-sources user` keeps out an added folder's skills.",
          { unlisted: ['added'] },
          { effect: 'medium', counter: withStep(5, { restart: 'fresh', env: {} }) },
        ),
      ],
    },
  ],
}));
