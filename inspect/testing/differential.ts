import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { leaveBehind } from '../../harness/testing/recording.ts';
import { RESUMES_EVERY_BRANCH } from '../../harness/transcripts/records.ts';
import { marker } from '../../spec/language/authoring.ts';
import { isBefore } from '../../support/version.ts';
import { explain } from '../explain/explain.ts';
import { auditFile } from '../replay/audit.ts';
import { summarise } from '../replay/replay.ts';
import { bodyOf, OLD, UNDONE } from './sessions.ts';

// `explain` and `replay` read what a session left on disk. Here they are held against what its requests showed.

const copiesIn = ({ bodies }, name) =>
  bodies.filter((body) => body.includes(marker(name))).map((body) => body.trimEnd());

const callsOf = (name, events) => events.filter((event) => event.kind === 'invoke' && event.skill === name);

/** Without the turns that a rewind took back. */
function standing(events) {
  const kept = [];
  for (const event of events) {
    if (event.kind === 'gap') kept.splice(kept.findLastIndex(({ text }) => text === UNDONE));
    else kept.push(event);
  }
  return kept;
}

function isFine(name, body, events, probe) {
  const last = events.findLast(({ kind }) => kind === 'context');
  const calls = callsOf(name, events);
  const tried = callsOf(name, probe)[0]?.outcome;
  const ran = calls.findLast(({ outcome }) => outcome !== 'refused');
  // A compaction may bring back a skill whose invocation was rewound.
  if (!ran && copiesIn(last, name).length === 0)
    return (
      last.descriptions[name]?.startsWith(`About ${name}`) === true &&
      (tried === 'forked' || !!tried.body?.includes(body))
    );
  const text = copiesIn(last, name).at(-1) ?? '';
  const isStale = text.includes(OLD) && events.slice(events.indexOf(ran) + 1).some(({ kind }) => kind === 'compact');
  return text.includes(body) && !isStale && calls.at(-1) === ran;
}

/** From the requests alone: how often a skill ran, was refused, went from them, lost its end, or came to be in them twice. */
function totalsOf(name, events) {
  const calls = callsOf(name, events);
  const counts = {
    invoked: calls.filter(({ outcome }) => outcome !== 'refused').length,
    // A typed name that the build does not know leaves no sure sign in a transcript.
    refusedToClaude: calls.filter(({ by, outcome }) => by === 'claude' && outcome === 'refused').length,
    undescribed: Number(events.some(({ kind, descriptions }) => kind === 'context' && descriptions[name] === '')),
    lost: 0,
    cut: 0,
    sentTwice: 0,
  };
  const repeated = (copies) => copies.length - new Set(copies).size;
  const isWhole = (copies) => copies.at(-1)?.includes(`END-${name}.`);
  let [before, beforeUndone, added] = [[], [], 0];
  for (const event of events) {
    if (event.text === UNDONE) beforeUndone = before;
    if (event.kind === 'gap') before = beforeUndone;
    if (calls.includes(event) && event.outcome.body !== undefined) added++;
    if (event.kind !== 'context') continue;
    const now = copiesIn(event, name);
    const stayed = now.slice(0, now.length - added);
    if (before.length > 0 && stayed.length === 0) counts.lost++;
    else if (isWhole(before) && !isWhole(stayed)) counts.cut++;
    counts.sentTwice += repeated(now) - repeated(stayed);
    [before, added] = [now, 0];
  }
  return counts;
}

/** What replay says that the requests do not show, and the reverse. */
function checkReplay(names, events, session, tally) {
  const audit = auditFile(session);
  const { skills, divergences } = summarise([audit]);
  const wrong = divergences.flatMap(({ rule, known }) =>
    known ? [] : `replay blames ${rule}, which this version keeps`,
  );
  tally('divergences', divergences.length);
  const relisted = events.flatMap(({ kind }, index) =>
    kind === 'compact' ? events.slice(index).find((later) => later.kind === 'context').listed.length > 0 : [],
  );
  const finding = audit.findings['survival.listing-sent-again'];
  const isRight =
    { holds: !relisted.includes(false), absent: relisted.length === 0, unseen: true }[finding] ??
    relisted.includes(false);
  if (!isRight) wrong.push(`replay has survival.listing-sent-again as ${finding}`);
  for (const name of names) {
    const reported = skills.find((skill) => skill.name === name) ?? {};
    const { refusedToClaude, ...shown } = totalsOf(name, events);
    const refusals = callsOf(name, events).filter(({ outcome }) => outcome === 'refused').length;
    const { refused = 0 } = reported;
    tally('refused', refused);
    if (refused < refusedToClaude || refused > refusals) wrong.push(`replay has ${name} refused ${refused} times`);
    for (const [kind, times] of Object.entries(shown)) {
      const { [kind]: told = 0 } = reported;
      tally(kind, told);
      if (told === times) continue;
      // A resume that left no mark may have passed over a text. Replay must then say that it cannot see that.
      const isAdmitted =
        told < times &&
        ['lost', 'sentTwice'].includes(kind) &&
        audit.findings['resume.parallel-body-stays'] === 'unseen' &&
        isBefore(audit.version, RESUMES_EVERY_BRANCH) &&
        callsOf(name, events).some(({ batch }) => batch !== undefined);
      if (isAdmitted) tally(`${kind}, and said to be unseen`, times - told);
      else wrong.push(`replay has ${name} ${kind} ${told} times, and the requests ${times}`);
    }
  }
  return wrong;
}

/** Adds to `counts`, and gives each disagreement in words. */
export async function disagreements({ names, scenario }, trace, transcripts, counts) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'skc-test-')));
  const tally = (key, amount = 1) => Object.assign(counts, { [key]: (counts[key] ?? 0) + amount });
  try {
    const { project, places, sessions } = leaveBehind(folder, scenario, transcripts);
    const isProbe = ({ step }) => step === scenario.steps.length - 1;
    const [events, probe] = [trace.events.filter((event) => !isProbe(event)), trace.events.filter(isProbe)];
    const wrong = checkReplay(names, events, sessions[0], tally);
    for (const name of names) {
      const [{ state, basis }] = (await explain({ project, places, session: sessions[0], skill: name })).skills;
      const said = state === 'available' || state === 'in-context';
      const shown = isFine(name, bodyOf(name, scenario.steps), standing(events), probe);
      tally(basis === 'guess' ? `guessed ${said === shown ? 'rightly' : 'wrongly'}` : shown ? 'fine' : 'not fine');
      if (said !== shown && basis !== 'guess') wrong.push(`explain calls ${name} ${state}`);
    }
    tally('sessions');
    return wrong;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
