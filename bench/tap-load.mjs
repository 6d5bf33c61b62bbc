// A seeded agent conversation for the tap's benchmarks. Its text compresses about as source code and prose do.
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
export const median = (numbers) => numbers.toSorted((left, right) => left - right)[numbers.length >> 1];

let seed = 1;
function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}

const pick = (items, skew = 1) => items[Math.floor(random() ** skew * items.length)];
const SYLLABLES = 'con re ter in de pro al ment ex ser ver lo ca tion par se ing fi le ad ur on st or'.split(' ');
const COMMON = 'the a to of and is in not if return const for only do file test with that error value'.split(' ');
const WORDS = [...COMMON, ...Array.from({ length: 4000 }, () => pick(SYLLABLES) + pick(SYLLABLES) + pick(SYLLABLES))];

function textOf(length) {
  let text = '';
  while (text.length < length) text += pick(WORDS, 5) + (random() < 0.08 ? '.\n' : ' ');
  return text;
}

/** `count` Anthropic messages of about `bytes` in all: mostly calls and results, and a word from the user now and then. */
export function messagesOf(count, bytes) {
  const pair = (2 * bytes) / count - 620;
  return Array.from({ length: count }, (_, index) => {
    const id = `toolu_${(index + 1) >> 1}`;
    const isTalk = ((index + 1) >> 1) % 10 === 0;
    if (index % 2 === 1) {
      const call = { type: 'tool_use', id, name: 'Bash', input: { command: `grep -rn ${pick(WORDS)} src/${index}` } };
      return {
        role: 'assistant',
        content: [{ type: 'text', text: textOf(isTalk ? pair : 300) }, ...(isTalk ? [] : [call])],
      };
    }
    const content = isTalk ? textOf(300) : [{ type: 'tool_result', tool_use_id: id, content: textOf(pair) }];
    return { role: 'user', content };
  });
}
