import { createHash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { realDisk } from '../harness/files/real-disk.ts';
import { writeText } from '../harness/files/text-file.ts';
import { cacheFolder } from '../harness/places.ts';
import { parseJson } from '../model/settings.ts';
import { perText } from '../spec/memo.ts';

/** The tokenizer takes seconds on a long run of one letter, so it gets a text in pieces. */
const PIECE = /[\s\S]{1,60}(?:\S{0,20}(?=\s|$))?/gu;
/** A longer text is estimated from samples of it. */
const SAMPLES = 48;

let estimator: Promise<(text: string) => number> | undefined;

async function load(): Promise<(text: string) => number> {
  const [{ Tiktoken }, ranks] = await Promise.all([import('js-tiktoken/lite'), import('js-tiktoken/ranks/o200k_base')]);
  const encoding = new Tiktoken(ranks.default);
  const count = perText((piece) => encoding.encode(piece, [], []).length);
  return (text) => {
    const pieces = text.match(PIECE) ?? [];
    const sample = pieces.filter((_, index) => index % Math.ceil(pieces.length / SAMPLES) === 0);
    const tokens = sample.reduce((sum, piece) => sum + count(piece), 0);
    return Math.round((tokens * text.length) / (sample.join('').length || 1));
  };
}

/** Estimates real tokens with the o200k encoding. Claude's own tokenizer is not public. Loading takes 0.3 s. */
export function tokenEstimator(): Promise<(text: string) => number> {
  estimator ??= load();
  return estimator;
}

const ESTIMATES_REMEMBERED = 5_000;

/** Keeps estimates in the cache by a digest of their text, so that the tokenizer is loaded only when a text is new. */
export async function rememberedEstimates(texts: readonly string[]): Promise<number[]> {
  const file = join(cacheFolder(), 'estimates.json');
  const known = parseJson<Record<string, number>>(realDisk.read(file));
  const digests = texts.map((text) => createHash('sha256').update(text).digest('base64').slice(0, 16));
  if (digests.some((digest) => typeof known[digest] !== 'number')) {
    const estimate = await tokenEstimator();
    for (const [index, digest] of digests.entries()) known[digest] ??= estimate(texts[index] ?? '');
    try {
      mkdirSync(cacheFolder(), { recursive: true });
      writeText(file, JSON.stringify(Object.fromEntries(Object.entries(known).slice(-ESTIMATES_REMEMBERED))));
    } catch {
      // Without a cache it is only slower.
    }
  }
  return digests.map((digest) => known[digest] ?? 0);
}
