import { resolve } from 'node:path';
import { execa } from 'execa';

export interface Timed {
  seconds: number;
  /** The peak of the process itself, without the builds that it starts. */
  megabytes: number;
  stdout: string;
}

export interface Row {
  work: string;
  measured: string;
  baseline: string;
  outcome: string;
}

const REPORT_MEMORY =
  "data:text/javascript,process.on('exit',()=>console.error('\\nrss',process.resourceUsage().maxRSS))";
export const CLI = resolve('bin/skill-conformance.js');

export async function timeNode(
  args: string[],
  options: { cwd?: string; env?: Record<string, string> } = {},
): Promise<Timed> {
  const {
    durationMs,
    stdout,
    stderr,
    exitCode = 2,
  } = await execa(process.execPath, ['--import', REPORT_MEMORY, ...args], {
    ...options,
    reject: false,
    maxBuffer: 1e9,
  });
  // Exit code 1 from this tool is a finding, not a failure.
  if (exitCode > Number(args[0] === CLI)) throw new Error(`${args.join(' ')} failed: ${stderr}`);
  return { seconds: durationMs / 1000, megabytes: Number(/rss (\d+)\s*$/.exec(stderr)?.[1]) / 1024, stdout };
}

export async function medianOf(times: number, run: () => Promise<Timed>): Promise<Timed> {
  const runs: Timed[] = [];
  while (runs.length < times) runs.push(await run());
  return runs.sort((a, b) => a.seconds - b.seconds)[Math.floor(times / 2)] as Timed;
}

export function figure(value: number): string {
  return Number(value.toPrecision(3)).toLocaleString('en');
}

export function ratioRow(work: string, unit: string, measured: number, baseline: number, target: number): Row {
  const outcome = `${figure(measured / baseline)}× (target ${target}×)`;
  return { work, measured: `${figure(measured)} ${unit}`, baseline: `${figure(baseline)} ${unit}`, outcome };
}
