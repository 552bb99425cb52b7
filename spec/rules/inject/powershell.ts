import { replacing, without } from '../../judging/counter-cases.ts';
import { examples, type Rule } from '../../judging/rule.ts';
import { invoking, shows, skill } from '../../language/authoring.ts';
import type { Content } from '../../language/scenario.ts';
import { HOW_THEY_RUN, INJECTION_FAILURE } from '../sections.ts';

const running = (name: string, command: string): Record<string, Content> =>
  skill(name, { header: 'shell: powershell\nallowed-tools: PowerShell Bash', body: `Output: !\`${command}\`` });

/** The rules are about which program gets a command and what its exit code means, so a stand-in will do. */
const STAND_IN = '#!/bin/sh\necho FROM-PWSH\ncase "$*" in *absent*) exit 1;; esac\n';

export const rules: Rule[] = examples((claim) => ({
  title: 'Commands for PowerShell',
  env: { CLAUDE_CODE_USE_POWERSHELL_TOOL: '1' },
  files: {
    '~/.local/bin/pwsh': STAND_IN,
    ...running('plain', 'echo hello'),
    ...running('searching', 'grep absent /dev/null'),
    ...running('finding', 'find absent'),
  },
  steps: [
    {
      say: '/plain',
      expect: claim(
        'inject.powershell',
        HOW_THEY_RUN,
        'With the PowerShell tool on, `shell: powershell` runs the commands in PowerShell.',
        shows(['Output: FROM-PWSH']),
        { effect: 'medium', counter: without('shell: powershell\n') },
      ),
    },
    {
      say: 'search',
      claude: invoking('searching', 'finding'),
      expect: claim(
        'inject.powershell-exit-code',
        INJECTION_FAILURE,
        'In PowerShell, exit code 1 is no failure for `grep`, and is one for `find`.',
        { invoked: ['searching'], refused: ['finding'] },
        { effect: 'low', counter: replacing('shell: powershell', 'shell: bash') },
      ),
    },
  ],
}));
