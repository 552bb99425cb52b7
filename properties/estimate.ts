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
