import type { Call, Move, Step } from '../../spec/scenario.ts';
import { type Has, next, pick, type StepPlan, when } from './plan.ts';
import { inFolder, type Project } from './project.ts';
import { FOLDERS, type PlannedSkill, STATE_FILE } from './skills.ts';

/** Neighbours differ by one character. */
const ARGUMENTS = ['', '', '', 'a', 'a', 'b', 'a b', 'a c', 'one two three', 'да 是'];
const ODD_ARGUMENTS = [
  '"a b" c',
  "'a b' c",
  'a  b',
  'a;b c',
  'a && b',
  'K=v b',
  "it's fine",
  'a #b c',
  'a\\ b c',
  '$0 $ARGUMENTS',
  '!a b!',
  '"" a',
];

/** Around the thresholds of the windows of 150,000, 200,000 and a million. */
const USAGES = [90_000, 112_000, 140_000, 150_000, 200_000, 360_000, 400_000];

type CallWriter = (target: number, args: number) => Call | Call[];

/** Resolves step plans against the project and the session so far. */
export class StepWriter {
  readonly steps: Step[] = [];
  readonly #project: Project;
  readonly #has: Has;
  readonly #kinds: ((plan: StepPlan) => void)[];
  readonly #calls: CallWriter[];
  readonly #arguments: string[];
  readonly #deleted = new Set<PlannedSkill>();
  /** Turns that are sure to have had a reply, since the conversation was last emptied or resumed. */
  #exchanges = 0;
  #revision = 0;

  constructor(project: Project, has: Has) {
    this.#project = project;
    this.#has = has;
    this.#arguments = [...ARGUMENTS, ...when(has('oddArguments'), ...ODD_ARGUMENTS)];
    const [say, type] = [(plan: StepPlan) => this.#say(plan), (plan: StepPlan) => this.#type(plan)];
    this.#kinds = [
      ...Array(14).fill(say),
      ...Array(7).fill(type),
      ...when(has('compaction') || has('sizes'), ...Array(3).fill((plan: StepPlan) => this.#compact(plan))),
      ...when(has('restarts'), () => this.#restart()),
      ...when(has('clear'), () => this.#clear()),
      ...when(
        has('edits'),
        (plan: StepPlan) => this.#editSkill(plan),
        (plan: StepPlan) => this.#editSkill(plan),
      ),
      ...when(
        has('injection') || has('memory'),
        (plan: StepPlan) => this.#editFile(plan),
        (plan: StepPlan) => this.#editFile(plan),
      ),
    ];
    const invoke = (target: number, args: number): Call => {
      const given = pick(args, this.#arguments);
      return { skill: this.#nameOf(target), ...(given && { args: given }) };
    };
    const touch = (target: number): Call => ({ bash: `touch ${pick(target, ['one', 'two', 'three'])}` });
    const read = (target: number): Call => ({ read: pick(target, project.workFiles) });
    const write = (target: number): Call => ({
      write: pick(target, project.workFiles).replace(/\w+\./, `new${++this.#revision}.`),
    });
    const nested = project.skills.filter(({ folder }) => folder !== project.start && FOLDERS.includes(folder));
    const visit = (target: number): Call[] => {
      const { folder, names } = pick(target, nested.length > 0 ? nested : project.skills);
      const file = inFolder(FOLDERS.includes(folder) ? folder : project.start, has('paths') ? 'main.ts' : 'notes.txt');
      return [
        ...when(next(target) % 3 > 0, { read: file }),
        { skill: pick(next(next(target)), [...names, ...names.slice(-1)]) },
      ];
    };
    this.#calls = [
      ...Array(6).fill(invoke),
      ...when<CallWriter>(
        has('grants') || has('disallowed') || has('permissionRules'),
        touch,
        touch,
        touch,
        write,
        (target: number, args: number) => [invoke(target, args), touch(args)],
      ),
      ...when<CallWriter>(has('tree') || has('paths'), read, write, visit, visit),
    ];
  }

  write(plan: StepPlan): void {
    pick(plan.kind, this.#kinds)(plan);
  }

  /** Half the time one of the first two, so that repeats are common. */
  #skillAt(target: number): PlannedSkill {
    return pick(next(target) % 2 === 0 && !this.#has('sizes') ? target % 2 : target, this.#project.skills);
  }

  #nameOf(target: number): string {
    return pick(next(next(target)), this.#skillAt(target).names);
  }

  /** In one reply, a call for a skill races with the use of a file that loads it, or that loads its namesake. */
  #lateSkillsFirst(calls: Call[]): Call[] {
    const { skills } = this.#project;
    const isLate = (call: Call): boolean =>
      'skill' in call &&
      skills.some(
        ({ name, names }) => names.includes(call.skill) && skills.some((other) => other.name === name && other.isLate),
      );
    return [...calls.filter(isLate), ...calls.filter((call) => !isLate(call))];
  }

  /** Whether a race could decide what these calls do if one reply had them all. */
  #wouldRace(calls: Call[]): boolean {
    const { scenario, skills } = this.#project;
    // Several calls may or may not be done within a pause, and on some builds that decides whether a grant lasts.
    if (scenario.pace) return true;
    // Of reads that run at once, only one may activate skills.
    const files = new Set(calls.flatMap((call) => ('read' in call ? call.read : [])));
    return files.size > 1 && skills.filter(({ hasPaths }) => hasPaths).length > 1;
  }

  #moves({ calls, args }: StepPlan): Move[] {
    const moves = calls.flatMap(([kind, target, given]) => pick(kind, this.#calls)(target, given));
    const flourish = moves.length > 1 ? next(args) % 8 : -1;
    if (flourish === 0 && this.#has('parallel') && !this.#wouldRace(moves))
      return [{ parallel: this.#lateSkillsFirst(moves) }];
    if (flourish === 1 && this.#has('interjections'))
      return [{ interject: `meanwhile ${this.steps.length}` }, ...moves];
    if (flourish === 2 && this.#has('window') && this.#exchanges > 1)
      return moves.map((move, index) => (index ? move : { ...move, usage: 'full' }));
    return moves;
  }

  #say(plan: StepPlan): void {
    const claude = this.#moves(plan);
    const mentions = this.#has('gates') && plan.target % 8 === 0;
    const usage = this.#has('window') && this.#exchanges > 1 ? USAGES[plan.target % 24] : undefined;
    this.steps.push({
      say: mentions ? `about /${this.#nameOf(plan.calls[0]?.[1] ?? 0)} now` : `message ${this.steps.length + 1}`,
      ...(claude.length > 0 && { claude }),
      ...(usage && { usage }),
      ...(this.#has('grants') && plan.args % 16 === 1 && { deny: [pick(plan.target, ['Skill', 'Bash', 'Write'])] }),
    });
    this.#exchanges++;
  }

  #type(plan: StepPlan): void {
    const [skill, name] = [this.#skillAt(plan.target), this.#nameOf(plan.target)];
    const isSure = skill.isSure && name === skill.name && !this.#deleted.has(skill);
    const claude = isSure ? this.#moves(plan) : [];
    this.steps.push({
      say: `/${name} ${pick(plan.args, this.#arguments)}`.trim(),
      ...(claude.length > 0 && { claude }),
    });
    if (isSure) this.#exchanges++;
  }

  /** Builds have nothing to resume before one exchange, and some decline to compact before two. */
  #afterExchanges(least: number, step: Step): void {
    for (; this.#exchanges < least; this.#exchanges++) this.steps.push({ say: 'hello' });
    this.steps.push(step);
  }

  #compact({ target }: StepPlan): void {
    this.#afterExchanges(2, { compact: target % 4 === 0 ? 'auto' : 'manual' });
    this.#exchanges = 0;
  }

  #restart(): void {
    this.#afterExchanges(1, { restart: 'resume' });
    this.#exchanges = 0;
  }

  #clear(): void {
    this.steps.push({ clear: true });
    this.#exchanges = 0;
  }

  #editSkill({ target, args }: StepPlan): void {
    const skill = this.#skillAt(target);
    const deletes = args % 4 === 0 && !this.#deleted.has(skill);
    this.#deleted[deletes ? 'add' : 'delete'](skill);
    this.steps.push({ write: { [skill.path]: deletes ? null : skill.text(++this.#revision) } });
  }

  #editFile({ target, args }: StepPlan): void {
    const [name, text] = pick(target, [
      ...when(this.#has('injection'), [STATE_FILE, args % 4 === 0 ? null : `state ${args % 3}\n`] as const),
      ...when(this.#has('memory'), ['CLAUDE.md', `MEMORY-${++this.#revision}.`] as const),
    ]);
    // A build reads its memory a moment after it starts.
    this.#afterExchanges(1, { write: { [inFolder(this.#project.start, name)]: text }, reload: false });
  }
}
