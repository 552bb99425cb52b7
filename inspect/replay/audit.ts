import { fileError } from '../../harness/files/file-error.ts';
import { type RecordedTrace, readSession, type SessionFile } from '../../harness/transcripts/read-session.ts';
import { type RecordedEvent, recordsAttachments } from '../../harness/transcripts/records.ts';
import { bodyOf } from '../../spec/language/trace.ts';
import { followed, type Incident } from './incidents.ts';
import { FINDINGS, type Finding, judgeRecording, type RecordedDivergence } from './judging.ts';

export interface Audit extends SessionFile {
  file: string;
  findings: Record<string, Finding>;
  divergences: RecordedDivergence[];
  /** Here and below, an id tells the same one in a resumed session's copy of the history. */
  incidents: (Omit<Incident, 'index' | 'event' | 'causes'> & { id: string })[];
  attachmentsMissing: number;
  /** Compactions after a skill that do not show what came back. */
  hiddenCompactions: string[];
  rewinds: string[];
  error?: string;
}

function lacksAttachments(trace: RecordedTrace): boolean {
  let isOwed = false;
  return trace.events.some((event, index) => {
    if (event.kind === 'invoke') isOwed ||= bodyOf(event) !== undefined;
    else if (event.kind !== 'compact') isOwed &&= event.kind === 'message' || event.kind === 'listing';
    else
      return (
        isOwed &&
        !event.attached &&
        index < trace.events.length - 1 &&
        recordsAttachments(event.version, trace.isSubagent)
      );
    return false;
  });
}

function add(audit: Omit<Audit, keyof SessionFile>, trace: RecordedTrace): void {
  const idOf = ({ uuid, line }: RecordedEvent): string => uuid ?? `${audit.file}:${line}`;
  const { findings, divergences } = judgeRecording(trace);
  for (const [rule, finding] of findings)
    audit.findings[rule] = FINDINGS.find((each) => each === finding || each === audit.findings[rule]) ?? finding;
  for (const divergence of divergences) audit.divergences.push(divergence);
  for (const { index: _index, causes: _causes, event, ...incident } of followed(trace).incidents)
    audit.incidents.push({ ...incident, id: idOf(event) });
  audit.attachmentsMissing += Number(lacksAttachments(trace));
  let isOwed = false;
  for (const event of trace.events) {
    isOwed ||= event.kind === 'invoke' && bodyOf(event) !== undefined;
    if (isOwed && event.kind === 'compact' && !event.attached) audit.hiddenCompactions.push(idOf(event));
    if (event.undone) audit.rewinds.push(idOf(event));
  }
}

export function auditFile(file: string): Audit {
  const audit = {
    file,
    findings: {},
    divergences: [],
    incidents: [],
    attachmentsMissing: 0,
    hiddenCompactions: [],
    rewinds: [],
  };
  try {
    const session = readSession(file, (trace) => add(audit, trace));
    return { ...audit, ...session };
  } catch (error) {
    const unread = {
      isSession: false,
      usedSkills: false,
      damagedLines: 0,
      textsMissing: 0,
      undescribed: [],
      shortened: [],
    };
    return { ...audit, ...unread, error: fileError(file, error).message };
  }
}

/** Audits file after file, by a counter that other threads share. */
export function* auditShare(files: readonly string[], counter: Int32Array): Generator<Audit> {
  for (let file = files[Atomics.add(counter, 0, 1)]; file !== undefined; file = files[Atomics.add(counter, 0, 1)])
    yield auditFile(file);
}
