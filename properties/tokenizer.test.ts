import { readFileSync } from 'node:fs';
import { getEncoding } from 'js-tiktoken';
import { expect, test } from 'vitest';
import { counterFor } from './tokenizer.ts';

test('the part of the vocabulary that occurs in some texts counts them as the whole does', () => {
  const prose = readFileSync('LICENSE', 'utf8').split('\n');
  const texts = [...prose, '', 'Навык 技能还在吗。😀 naïve', 'const x_y = [1, 2345];\r\n\t}', '<|endoftext|>'];
  const whole = getEncoding('o200k_base');
  expect(texts.map(counterFor(texts))).toEqual(texts.map((text) => whole.encode(text, [], []).length));
});
