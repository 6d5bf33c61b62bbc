// People ask for "a new folder" or 新建文件夹, and the tool is `create_directory`. glossary.txt joins the two.
import { readFileSync } from 'node:fs';
import { stemmer } from 'stemmer';
import { isUnspaced, wordsOf } from './words.js';

/** A phrase of a query, and the words that a tool might use for it. */
export interface Gloss {
  phrase: string;
  terms: readonly string[];
}

/** The most words, or Chinese characters, in one phrase. */
const LONGEST_PHRASE = 4;
const UNITS = /\p{sc=Han}|[a-z\d]+/gu;
/** How many of a line's terms stand for a phrase in a translation. */
const TERMS_SPOKEN = 2;
/** Grammar and courtesy. A dictionary would give 把 as "hold" and 帮 as "help". */
const FILLERS = new Set(
  `的 地 得 了 着 过 吗 呢 吧 啊 呀 嘛 把 被 将 给 让 帮 请 请问 麻烦 帮忙 帮助 谢谢 你好 您好 我 我们 你 您 他 她 它 这 那 这个 那个 这些 那些 这里 个 一 一个
  一下 一些 一份 一条 一张 下 些 是 在 有 和 与 及 以及 或 就 都 也 还 再 想 要 想要 需要 希望 能 能否 可以 可否 是否 能不能 里 里面 中 上 到 从 对 为
  什么 怎么 如何 进行 用于 根据 通过 并 等 其 该 之 所 来 去 会`.split(/\s+/),
);

let entries: Map<string, string[][]> | undefined;

/** In the query's order. Where phrases start at one place the longest wins, so 文件夹 is a folder and not a file. */
export function glossesOf(query: string): Gloss[] {
  entries ??= readEntries();
  const units = unitsOf(query);
  const glosses: Gloss[] = [];
  for (let start = 0; start < units.length; start++) {
    for (let length = Math.min(LONGEST_PHRASE, units.length - start); length > 0; length--) {
      const taken = units.slice(start, start + length);
      const meanings = entries.get(taken.join(' '));
      if (!meanings) continue;
      const phrase = taken.join(isUnspaced(taken[0] ?? '') ? '' : ' ');
      glosses.push(...meanings.map((terms) => ({ phrase, terms })));
      start += length - 1;
      break;
    }
  }
  return glosses;
}

/** About how much of the query the glossary knows, from 0 to 1. */
export function glossedShare(query: string): number {
  const known = new Set(glossesOf(query).map(({ phrase }) => phrase)).size;
  // A Chinese word of two characters gives four entries: each character, and two pairs.
  const words = wordsOf(query).length / (/\p{sc=Han}/u.test(query) ? 4 : 1);
  return Math.min(1, known / Math.max(1, words));
}

/** Word by word, longest first: by the glossary, which knows the tools' own terms, and else by `lookUp`. */
export function inEnglish(text: string, lookUp: (word: string) => string | undefined): string {
  return text.replace(/\p{sc=Han}+/gu, (run) => {
    entries ??= readEntries();
    const characters = [...run];
    const words: string[] = [];
    for (let start = 0; start < characters.length; start++) {
      for (let length = Math.min(LONGEST_PHRASE, characters.length - start); length > 0; length--) {
        const taken = characters.slice(start, start + length);
        const glossed = entries.get(taken.join(' '))?.map((terms) => terms.slice(0, TERMS_SPOKEN).join(' '));
        const english = FILLERS.has(taken.join('')) ? '' : (glossed?.join(' ') ?? lookUp(taken.join('')));
        if (english === undefined) continue;
        if (english !== '') words.push(english);
        start += length - 1;
        break;
      }
    }
    return ` ${words.join(' ')} `;
  });
}

function unitsOf(text: string): string[] {
  return (text.normalize('NFKC').toLowerCase().match(UNITS) ?? []).map((unit) => stemmer(unit));
}

function readEntries(): Map<string, string[][]> {
  const read = new Map<string, string[][]>();
  const text = readFileSync(new URL('glossary.txt', import.meta.url), 'utf8');
  for (const [, words = '', phrases = ''] of text.matchAll(/^([a-z ]+): (.+)$/gm)) {
    const terms = words.split(' ');
    for (const key of new Set(phrases.split(',').map((phrase) => unitsOf(phrase).join(' ')))) {
      read.set(key, [...(read.get(key) ?? []), terms]);
    }
  }
  return read;
}
