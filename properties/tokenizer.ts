import { Tiktoken } from 'js-tiktoken/lite';
import o200k from 'js-tiktoken/ranks/o200k_base';
import { perText } from '../spec/memo.ts';

/** In bytes. Only runs of one sign make longer tokens. */
const LONGEST_TOKEN = 32;
/** Past this many for each token, picking out tokens costs more than loading them all. */
const STRETCHES_WORTH_A_TOKEN = 2;
const WORD = new RegExp(o200k.pat_str, 'gu');
/** In base64, by rank. The first two fields name the list and its first rank. */
const VOCABULARY = o200k.bpe_ranks.trimEnd().split(' ').slice(2);

function* stretchesOf(word: string): Generator<string> {
  const bytes = Buffer.from(word);
  for (let from = 0; from < bytes.length; from++)
    for (let to = Math.min(bytes.length, from + LONGEST_TOKEN); to > from; to--)
      yield bytes.toString('base64', from, to);
}

function tokensThatOccur(texts: readonly string[]): string[] {
  const [words, occurring] = [new Set<string>(), new Set<string>()];
  for (const text of new Set(texts)) for (const word of text.match(WORD) ?? []) words.add(word);
  for (const word of words) {
    for (const stretch of stretchesOf(word)) occurring.add(stretch);
    if (occurring.size > VOCABULARY.length * STRETCHES_WORTH_A_TOKEN) return VOCABULARY;
  }
  return VOCABULARY.filter((token) => occurring.has(token));
}

/** Counts the tokens of these texts only. Given all 200,000 tokens, js-tiktoken takes half a second to start. */
export function counterFor(texts: readonly string[]): (text: string) => number {
  const encoding = new Tiktoken({ ...o200k, bpe_ranks: `! 0 ${tokensThatOccur(texts).join(' ')}` });
  const tokensIn = perText((word) => encoding.encode(word, [], []).length);
  return perText((text) => (text.match(WORD) ?? []).reduce((sum, word) => sum + tokensIn(word), 0));
}
