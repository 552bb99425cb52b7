import { withStep } from '../../judging/counter-cases.ts';
import { article, examples, observed, type Rule, since } from '../../judging/rule.ts';
import { command, invoking, marker, shows, skill } from '../../language/authoring.ts';
import { LIFECYCLE } from '../sections.ts';

export const rules: Rule[] = examples((claim) => ({
  title: 'What counts as a repeat',
  files: {
    ...skill('first', { body: 'FIRST <$0>' }),
    ...skill('twin'),
    ...command('old-style'),
    ...skill('changing'),
    ...skill('last-straw'),
  },
  steps: [
    {
      say: 'other arguments, the same text',
      claude: [
        { skill: 'first', args: 'x y' },
        { skill: 'first', args: 'x z' },
      ],
      expect: claim(
        'dedup.by-arguments',
        since('2.1.202', article),
        'A repeat with other arguments always adds a new copy.',
        { outcomes: ['loaded', 'loaded'] },
        {
          effect: 'neutral',
          counter: { none: 'The builds that keep it add a copy at every repeat, whatever its arguments.' },
          instead: {
            does: 'The rendered text is compared, so other arguments that give the same text add only a note.',
            expect: { outcomes: ['loaded', 'noted'] },
          },
        },
      ),
    },
    {
      say: 'twice in one reply',
      claude: [{ parallel: invoking('twin', 'twin') }],
      expect: claim(
        'dedup.parallel',
        observed,
        'Two identical calls in one reply add two copies.',
        {
          outcomes: ['loaded', 'loaded'],
        },
        { effect: 'better', counter: withStep(2, { say: 'in two replies', claude: invoking('twin', 'twin') }) },
      ),
    },
    {
      say: 'a command file',
      claude: invoking('old-style', 'twin', 'old-style'),
      expect: claim(
        'dedup.command-file',
        since('2.1.202', LIFECYCLE),
        'A command file is not repeated either, even with another skill between.',
        { count: { [marker('old-style')]: 1 } },
        {
          effect: 'low',
          counter: withStep(3, {
            say: 'another text',
            claude: [{ skill: 'old-style' }, { skill: 'old-style', args: 'more' }],
          }),
          instead: { does: 'Each call adds a copy.', expect: { count: { [marker('old-style')]: 2 } } },
        },
      ),
    },
    {
      say: 'a new rendering',
      claude: [
        { skill: 'changing', args: 'one' },
        { skill: 'changing', args: 'two' },
      ],
      expect: claim(
        'dedup.new-copy-is-announced',
        observed,
        'A new rendering of a loaded skill comes with a remark that it is a re-invocation.',
        shows(['Re-invocation of /changing']),
        {
          effect: 'neutral',
          counter: withStep(4, { say: 'once', claude: invoking('changing') }),
          instead: {
            does: 'The new text is added with no remark.',
            expect: { outcomes: ['loaded', 'loaded'], ...shows([], ['Re-invocation']) },
          },
        },
      ),
    },
    {
      say: 'fill the window with a call',
      claude: [{ skill: 'last-straw', usage: 'full' }],
      expect: claim(
        'compaction.last-skill-twice',
        observed,
        'A skill invoked just before an automatic compaction stays in place and is attached too, so Claude has it twice.',
        { compacted: true, count: { [marker('last-straw')]: 2 } },
        {
          effect: 'better',
          counter: withStep(5, {
            say: 'a reply between',
            claude: [{ skill: 'last-straw' }, { bash: 'echo later', usage: 'full' }],
          }),
        },
      ),
    },
  ],
}));
