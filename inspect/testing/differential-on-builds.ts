// tsx inspect/testing/differential-on-builds.ts FOLDER SESSIONS SEED VERSION...
// Takes the versions in turn, so one that is named twice gets twice the share. Each session is kept in FOLDER, and is
// judged from there the next time. Fetch the builds first, and run it where loopback is the only network.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import pLimit from 'p-limit';
import { playRecorded } from '../../harness/testing/recording.ts';
import { SONNET_4_6 } from '../../spec/language/profile.ts';
import { disagreements } from './differential.ts';
import { sessions } from './sessions.ts';

/** The terminal costs about three times as much. */
const ONE_IN_THE_TERMINAL = 8;

const [folder, total, seed, ...versions] = process.argv.slice(2);
const counts = { disagreements: 0, unplayed: 0 };

function generated(run) {
  const round = Math.floor(run / versions.length);
  const terminal = Math.floor(round / 2) % ONE_IN_THE_TERMINAL === 0;
  const [{ names, scenario }] = fc.sample(sessions({ mayRewind: terminal, mayDelegate: true }), {
    seed: seed * 1e6 + run,
    numRuns: 1,
  });
  const args = round % 2 ? ['--model', SONNET_4_6] : [];
  return { version: versions[run % versions.length], names, scenario: { ...scenario, terminal, args } };
}

async function recorded(run) {
  const file = join(folder, `${seed}-${run}.json`);
  if (!existsSync(file)) {
    const session = generated(run);
    writeFileSync(file, JSON.stringify({ ...session, ...(await playRecorded(session.scenario, session.version)) }));
  }
  return JSON.parse(readFileSync(file, 'utf8'));
}

async function judge(run) {
  const session = await recorded(run).catch((error) => console.log(`run ${run}: ${error.message}`));
  if (!session) return counts.unplayed++;
  const { version, scenario, trace, transcripts } = session;
  const profile = [version, scenario.terminal ? 'terminal' : 'headless', scenario.args[1] ?? 'default model'];
  for (const key of profile) counts[key] = (counts[key] ?? 0) + 1;
  const wrong = await disagreements(session, trace, transcripts, counts);
  counts.disagreements += wrong.length;
  if (wrong.length > 0) console.log(`run ${run} (${profile.join(', ')}): ${wrong.join('; ')}`);
}

mkdirSync(folder, { recursive: true });
const limit = pLimit(3);
await Promise.all(Array.from({ length: Number(total) }, (_, run) => limit(judge, run)));
console.log(counts);
process.exitCode = counts.disagreements + counts.unplayed > 0 ? 1 : 0;
