import { fileError } from '../../harness/files/file-error.ts';
import { type RecordedTrace, readSession } from '../../harness/transcripts/read-session.ts';
import { RECORDS_ATTACHMENTS, recordsAttachments } from '../../harness/transcripts/records.ts';
import { tokensIn } from '../../model/session/compaction.ts';
import { resolveName } from '../../model/skills/names.ts';
import { render, USUAL_EFFORT } from '../../model/skills/rendering.ts';
import { rememberedEstimates } from '../../properties/estimate.ts';
import type { Finding } from '../../reports/schema/audit.ts';
import type { Explanation, SkillExplanation } from '../../reports/schema/explanation.ts';
import { bodyOf } from '../../spec/language/trace.ts';
import { groupBy } from '../../support/lists.ts';
import { answersTo } from './answers.ts';
import type { Case } from './diagnoses/case.ts';
import { descriptionSeen } from './diagnoses/visibility.ts';
import { historyOf } from './history.ts';
import { type Inventory, takeInventory } from './inventory.ts';
import { shown } from './shown.ts';
import { type Places, type Running, userHost, userPlaces } from './user-host.ts';

export interface Question extends Partial<Pick<Running, 'version' | 'mode' | 'modelFlag'>> {
  project: string;
  places?: Places;
  skill?: string;
  /** Asks for the skill's text with these arguments. */
  args?: string;
  session?: string;
  /** The version to assume when neither the question nor a session names one. */
  usualVersion: string;
  /** The length of the build's own entries in the listing, if it was measured. */
  bundled?: number;
}

interface Recording extends RecordedTrace {
  version?: string;
  model?: string;
  showsListing: boolean;
  warnings: string[];
}

function lastPartOf(file: string): Recording {
  let [trace, parts]: [RecordedTrace, number] = [{ events: [] }, 0];
  const onTrace = (part: RecordedTrace): void => {
    [trace, parts] = [part, parts + 1];
  };
  try {
    const { isSession, version, model, damagedLines } = readSession(file, onTrace, true);
    const isWhole = parts === 1 || trace.events.some(({ kind }) => kind === 'compact');
    const keepsListings = recordsAttachments(version);
    const warnings = [
      !isSession && 'the session has no conversation in it',
      version &&
        !keepsListings &&
        `builds before ${RECORDS_ATTACHMENTS} record neither listings nor what a compaction kept`,
      damagedLines > 0 && `damaged lines skipped: ${damagedLines}`,
      parts > 1 && 'the session is so long that only its end was followed',
    ].filter((warning) => typeof warning === 'string');
    const isUnderWay = model !== undefined || trace.events.some(({ kind }) => kind === 'listing');
    return { ...trace, version, model, showsListing: keepsListings && isWhole && isUnderWay, warnings };
  } catch (error) {
    throw fileError(file, error);
  }
}

/** The skills that a name may mean: its own, its variants, a plugin's by its bare name, or all of a plugin's. */
function namesFor(wanted: string, { candidates }: Inventory, known: string[]): string[] {
  const entries = [...candidates.values()].flatMap(({ entry }) => entry ?? []);
  const meanings = [
    candidates.get(wanted)?.entry ? [wanted] : [],
    entries.filter(({ skill }) => skill.name === wanted).map(({ name }) => name),
    [resolveName(entries, wanted)?.name ?? []].flat(),
    known.filter((name) => name === wanted || name.endsWith(`:${wanted}`)),
    known.filter((name) => name.startsWith(`${wanted}:`)),
  ];
  return meanings.find((names) => names.length > 0) ?? [wanted];
}

const bySkill = (findings: readonly Finding[]): Map<string, Finding[]> => groupBy(findings, ({ skill }) => skill);

/** Reads the project, the user's skills and settings, and a session. It runs none of them. */
export async function explain(question: Question): Promise<Explanation> {
  const { project, places = userPlaces(), session, args, modelFlag } = question;
  const recording: Recording =
    session === undefined ? { events: [], showsListing: false, warnings: [] } : lastPartOf(session);
  const version = question.version ?? recording.version ?? question.usualVersion;
  const mode = question.mode ?? recording.mode ?? 'terminal';
  const { host, warnings } = userHost(project, places, { version, mode, modelFlag, sessionModel: recording.model });
  const wanted = question.skill?.replace(/^\//, '');
  const inventory = takeInventory(host, wanted, question.bundled);
  const { events, skills: histories, next } = historyOf(recording.events);

  const inSession = [...histories].filter(
    ([, own]) => own.invocation ?? own.compaction ?? (wanted !== undefined && own.listed),
  );
  const known = [...new Set([...inventory.candidates.keys(), ...inSession.map(([name]) => name)])];
  const findingsOn = bySkill(wanted === undefined ? inventory.findings() : []);
  const names =
    wanted === undefined ? [...new Set([...known, ...findingsOn.keys()])].sort() : namesFor(wanted, inventory, known);
  const cases = names.map((name): Case => {
    const history = histories.get(name);
    const findings = wanted === undefined ? (findingsOn.get(name) ?? []) : inventory.findings(name);
    const evidence = { events, showsListing: recording.showsListing, history, text: history?.texts.at(-1) };
    return { name, ...inventory.candidates.get(name), inventory, findings, known, ...evidence };
  });

  const rendered = ({ skill }: Case, args = ''): string | undefined =>
    skill && render(host, skill, { args, effort: host.model.effort ?? USUAL_EFFORT });
  const texts = cases.map(
    (one) => (one.history?.invocation && bodyOf(one.history.invocation)) ?? one.text ?? rendered(one),
  );
  const estimates = wanted === undefined ? await rememberedEstimates(texts.map((text = '') => text)) : [];
  const skills = cases.map((one, index): SkillExplanation => {
    const { name, skill, unloaded, elsewhere, findings, history } = one;
    const [[answer, ...also], text] = [answersTo(one), texts[index]];
    const file = skill?.path ?? unloaded?.path ?? findings[0]?.file ?? elsewhere?.path;
    const copies = history?.texts.length ?? 0;
    return {
      name,
      file: file && shown(host, file),
      ...answer,
      also,
      description: descriptionSeen(one),
      text: args === undefined ? undefined : rendered(one, args),
      timeline: history?.timeline ?? [],
      tokens: text === undefined ? undefined : tokensIn(text),
      estimate: text === undefined ? undefined : estimates[index],
      copies,
      nextCompaction:
        copies > 0 ? tokensIn(next.find((attachment) => attachment.skill === name)?.text ?? '') : undefined,
    };
  });
  return { version, model: host.model.name, session, skills, warnings: [...recording.warnings, ...warnings] };
}
