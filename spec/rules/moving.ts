import { replacing, withFiles } from '../judging/counter-cases.ts';
import { changelog, examples, type Rule, since } from '../judging/rule.ts';
import { control, invoking, shows, skill } from '../language/authoring.ts';
import { FRONTMATTER, inNovember } from './sections.ts';

export const rules: Rule[] = examples((claim) => ({
  title: "Skills that wait for a file, once Claude's shell has moved",
  files: {
    ...skill('waiting', { header: 'paths: "lib/*.go"' }),
    ...skill('inner', { folder: 'lib' }),
    'lib/main.go': 'text',
    'pkg/main.go': 'text',
  },
  steps: [
    {
      say: 'move and read',
      claude: [{ bash: 'cd pkg' }, { bash: 'pwd' }, { read: 'lib/main.go' }, ...invoking('waiting', 'inner')],
      expect: [
        control({ in: 'results', ...shows(['<sandbox:repo>/pkg']) }),
        claim(
          'paths.after-cd',
          since('2.1.312', inNovember(FRONTMATTER)),
          'After a `cd` into a subfolder, `paths` are still relative to the start folder.',
          { invoked: ['waiting'] },
          {
            effect: 'medium',
            counter: replacing('lib/*.go', 'pkg/lib/*.go'),
            instead: {
              does: 'They are relative to the subfolder, so the skill stays hidden.',
              expect: { refused: ['waiting'] },
            },
          },
        ),
        claim(
          'nested.after-cd',
          changelog('2.1.312'),
          'After a `cd` into one subfolder, a read in another still loads its skills.',
          { invoked: ['inner'] },
          {
            effect: 'medium',
            counter: withFiles({ '.gitignore': 'lib\n' }),
            instead: { does: 'Only skills below the new folder are found.', expect: { refused: ['inner'] } },
          },
        ),
      ],
    },
  ],
}));
