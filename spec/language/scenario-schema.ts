import { z } from 'zod';
import { KEY_NAMES } from './keys.ts';
import { LIMITS } from './limits.ts';
import { PROVIDERS } from './providers.ts';

const path = z.string().min(1).max(LIMITS.pathLength);
const names = z.array(z.string().min(1));
const length = z.int().min(0).max(LIMITS.fill);
const whole = z.int().min(0);
const fillerUnit = z.string().min(1).optional().describe('The text to repeat, in place of English prose');

const part = z.union([
  z.string(),
  z.strictObject({ fill: length.describe('This many characters of filler'), with: fillerUnit }),
  z.strictObject({ fillTo: length.describe('Filler until the skill renders to this length'), with: fillerUnit }),
]);

export const content = z.union([
  z.string(),
  z.array(part),
  z.strictObject({ link: path.describe('A symbolic link; its target is named as files are') }),
  z.strictObject({ base64: z.base64().describe('Bytes that are not UTF-8') }),
]);

const changes = z.record(path, content.nullable()).describe('Files to change; null deletes');

export const amount = z.union([
  whole,
  z
    .strictObject({ min: whole.optional(), max: whole.optional() })
    .refine((range) => range.min !== undefined || range.max !== undefined, 'give min, max or both')
    .refine((range) => (range.min ?? 0) <= (range.max ?? Infinity), 'min is above max'),
]);

const counts = z.record(z.string().min(1), amount);

export const expectation = z.strictObject({
  rule: z.union([z.string(), names]).optional().describe('The claim or claims that these expectations belong to'),
  control: z.boolean().optional().describe('If this fails, the scenario is at fault and the result is an error'),
  in: z
    .enum(['request', 'system', 'messages', 'fork', 'summary', 'results', 'output', 'log', 'screen', 'notices'])
    .optional()
    .describe("Where to look; by default the turn's last request"),
  count: counts.optional().describe('Occurrences of each text'),
  order: names.optional().describe('Texts that all occur, first in this order'),
  listed: names.optional().describe('Skills named in any listing'),
  unlisted: names.optional().describe('Skills named in no listing'),
  described: names.optional().describe('Skills listed with a description'),
  undescribed: names.optional().describe('Skills listed by name alone'),
  description: z.record(z.string(), z.string()).optional().describe('The exact listed description of each skill'),
  listingLength: amount.optional().describe('Characters in the first listing'),
  model: z.string().optional().describe("A text in the name of the model asked, or inherit for the session's own"),
  effort: z.string().optional().describe('The effort level asked for'),
  thinking: z.boolean().optional().describe('Whether thinking was on'),
  offered: names.optional().describe('Tools offered to Claude, in full or deferred'),
  unoffered: names.optional().describe('Tools not offered to Claude'),
  prompted: names.optional().describe('The tools that asked for permission in this step, in order, Skill aside'),
  promptedSkills: names.optional().describe('The skills whose call asked for permission, in order'),
  invoked: names.optional().describe('Skills that loaded, were already loaded, or ran as a fork in this step'),
  refused: names.optional().describe('Skills that were typed or called in this step and did not run'),
  outcomes: z
    .array(z.enum(['loaded', 'noted', 'forked', 'refused', 'ran', 'failed']))
    .optional()
    .describe('How each invocation and tool call of this step ended, in order'),
  requested: z.boolean().optional().describe('Whether the step sent a request in the main conversation'),
  compacted: z.boolean().optional().describe('Whether the conversation was compacted in this step'),
  whole: names.optional().describe('Skills that the latest compaction attached whole'),
  cut: names.optional().describe('Skills that the latest compaction attached cut short'),
  dropped: names.optional().describe('Invoked skills that the latest compaction left out'),
  commands: z.record(z.string(), z.boolean()).optional().describe('Whether each name is offered as a command'),
  announced: z.boolean().optional().describe('Whether the build said in this step that its commands changed'),
  made: z.array(path).optional().describe('Files that exist after the step'),
  absent: z.array(path).optional().describe('Files that do not exist after the step'),
  file: z.record(path, counts).optional().describe('Occurrences of texts in a file; a missing file has none'),
});

const expect = z.union([expectation, z.array(expectation)]).optional();
const usage = z
  .union([whole, z.literal('full')])
  .optional()
  .describe('The input tokens that the API reports with this reply; full fills any window');

export const call = z.union([
  z.strictObject({ skill: z.string().min(1), args: z.string().optional(), usage }),
  z.strictObject({ read: path, usage }),
  z.strictObject({ write: path, content: z.string().optional(), usage }),
  z.strictObject({ edit: path, from: z.string(), to: z.string(), usage }),
  z.strictObject({ bash: z.string().min(1), usage }),
  z.strictObject({ tool: z.string().min(1), input: z.record(z.string(), z.json()), usage }),
]);

export const move = z.union([
  ...call.options,
  z.strictObject({ parallel: z.array(call).min(1).describe('Several calls in one reply'), usage }),
  z.strictObject({
    interject: z.string().min(1).describe('A user message sent while the next reply is pending'),
    ending: z.boolean().optional().describe('That reply ends the turn, so the message starts the next one'),
  }),
  z.strictObject({ change: changes.describe('Files changed, and skills reloaded, before the next reply') }),
]);

/** Each kind of step has the key that it is named for. */
export const steps = {
  say: z.strictObject({
    say: z.string().regex(/\S/, 'a message needs some text').describe('One user message and the turn that follows'),
    unprompted: z
      .literal(true)
      .optional()
      .describe('The build sends this message by itself as it starts, as for a scheduled task'),
    claude: z.array(move).optional().describe('The scripted tool calls, one per reply'),
    fork: z.array(call).optional().describe('The scripted tool calls of a fork or subagent in this turn'),
    forks: z
      .record(z.string().min(1), z.array(call))
      .optional()
      .describe('The calls of each fork or subagent, by a text in its first request'),
    deny: names.optional().describe('Tools whose permission prompts are refused; all others are approved'),
    usage: usage.describe("The input tokens that the API reports with the turn's last reply"),
    expect,
  }),
  write: z.strictObject({
    write: changes,
    reload: z
      .union([z.boolean(), z.literal('watch')])
      .optional()
      .describe('true (the default) has the build rescan; watch waits for it to notice by itself'),
    expect,
  }),
  compact: z.strictObject({
    compact: z.enum(['manual', 'auto']).describe('An error if no compaction happens'),
    focus: z.string().optional().describe('The text after /compact'),
    expect,
  }),
  restart: z.strictObject({
    restart: z
      .enum(['resume', 'fork', 'fresh'])
      .describe('Ends the process, then resumes the session, forks it or starts a new one'),
    args: z.array(z.string()).optional().describe("Flags for the new process, in place of the scenario's"),
    env: z.record(z.string(), z.string()).optional().describe("Its variables, in place of the scenario's"),
    expect,
  }),
  clear: z.strictObject({ clear: z.literal(true).describe('Runs /clear'), expect }),
  request: z.strictObject({
    request: z.looseObject({ subtype: z.string() }).describe('A control request of the headless protocol'),
    expect,
  }),
  plugin: z.strictObject({
    plugin: z.string().regex(/\S/).describe("The words of the build's plugin subcommand, such as install kit@shop"),
    expect,
  }),
  sdk: z.strictObject({
    sdk: z
      .strictObject({
        skills: z.union([z.literal('all'), names]).optional(),
        settingSources: z.array(z.enum(['user', 'project', 'local'])).optional(),
      })
      .describe('Headless only: starts a new session as the Agent SDK does with these options'),
    expect,
  }),
  rewind: z.strictObject({
    rewind: z
      .string()
      .regex(/^[^\n]+$/)
      .describe('Terminal only: rewinds the conversation to before the latest message that starts with this'),
    expect,
  }),
  press: z.strictObject({
    press: z
      .array(z.union([z.enum(KEY_NAMES), z.string().length(1)]))
      .min(1)
      .describe('Terminal only: presses these keys, and reads the screen'),
    expect,
  }),
  type: z.strictObject({
    type: z.string().min(1).describe('Terminal only: types this without sending it, and reads the screen'),
    expect,
  }),
};

export const step = z.union(Object.values(steps));

export const scenario = z.strictObject({
  format: z.literal(1).optional().describe('The version of this file format'),
  title: z.string().min(1),
  source: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe('Where the claim was made'),
  knownBad: z.array(z.string()).optional().describe('Versions or ranges on which the scenario is known to fail'),
  invariants: names.optional().describe('Invariants of the catalogue that must hold on this scenario too'),
  files: z.record(path, content).optional().describe('Relative to a fresh git repository; ~/ is the home folder'),
  git: z.boolean().optional().describe('false leaves the folder without a .git'),
  trusted: z.boolean().optional().describe('Whether the user has accepted the trust dialog for the start folder'),
  terminal: z
    .boolean()
    .optional()
    .describe('true runs the build in a pseudo-terminal and false headless, whatever --mode says'),
  provider: z.enum(PROVIDERS).optional().describe('Whose API is scripted, whatever --provider says'),
  start: path.optional().describe('The folder to start in'),
  args: z.array(z.string()).optional().describe('Further flags for the build'),
  env: z.record(z.string(), z.string()).optional(),
  pace: z.int().min(0).max(LIMITS.pace).optional().describe("Milliseconds between a reply's last block and its end"),
  steps: z.array(step).min(1).max(LIMITS.steps),
});
