import { createHash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Tiktoken } from 'js-tiktoken/lite';
import { realDisk } from '../harness/files/real-disk.ts';
import { writeText } from '../harness/files/text-file.ts';
import { cacheFolder } from '../harness/places.ts';
import { parseJson } from '../model/host/settings.ts';
import { perText } from '../support/memo.ts';

/** The tokenizer takes seconds on a long run of one letter, so it gets a text in pieces. */
const PIECE = /[\s\S]{1,60}(?:\S{0,20}(?=\s|$))?/gu;
/** A longer text is estimated from samples of it. */
const SAMPLES = 48;

function sampleOf(text: string): string[] {
  const pieces = text.match(PIECE) ?? [];
  return pieces.filter((_, index) => index % Math.ceil(pieces.length / SAMPLES) === 0);
}

/** The encoding parts a text before each word, and words recur. So each is encoded once. */
const BEFORE_A_WORD = /(?= \S)/;

let tokenizer: Promise<Tiktoken> | undefined;

/** It takes half a second, so only what shows an estimate asks for one. */
async function loadTokenizer(): Promise<Tiktoken> {
  return new (await import('js-tiktoken/lite')).Tiktoken((await import('js-tiktoken/ranks/o200k_base')).default);
}

/** Estimates real tokens with the o200k encoding. Claude's own tokenizer is not public. */
export async function estimateTokens(texts: readonly string[]): Promise<number[]> {
  tokenizer ??= loadTokenizer();
  const encoding = await tokenizer;
  const lengthOf = perText((word) => encoding.encode(word, [], []).length);
  return texts.map((text) => {
    const sample = sampleOf(text);
    let tokens = 0;
    for (const piece of sample) for (const word of piece.split(BEFORE_A_WORD)) tokens += lengthOf(word);
    return Math.round((tokens * text.length) / (sample.join('').length || 1));
  });
}

const ESTIMATES_REMEMBERED = 5_000;

/** Keeps estimates in the cache by a digest of their text, so that the tokenizer is loaded only when a text is new. */
export async function rememberedEstimates(texts: readonly string[]): Promise<number[]> {
  const file = join(cacheFolder(), 'estimates.json');
  const known = parseJson<Record<string, number>>(realDisk.read(file));
  const digests = texts.map((text) => createHash('sha256').update(text).digest('base64').slice(0, 16));
  const fresh = new Map(
    digests.flatMap((digest, index) => (typeof known[digest] === 'number' ? [] : [[digest, texts[index] ?? '']])),
  );
  if (fresh.size > 0) {
    const estimates = await estimateTokens([...fresh.values()]);
    for (const [index, digest] of [...fresh.keys()].entries()) known[digest] = estimates[index];
    try {
      mkdirSync(cacheFolder(), { recursive: true });
      writeText(file, JSON.stringify(Object.fromEntries(Object.entries(known).slice(-ESTIMATES_REMEMBERED))));
    } catch {
      // Without a cache it is only slower.
    }
  }
  return digests.map((digest) => known[digest] ?? 0);
}
