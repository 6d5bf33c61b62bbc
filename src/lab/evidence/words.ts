// Text as words, in languages with and without spaces.
import type { Bundle } from '../materials/schema.js';
import { isText, mediaTypeOf } from '../site/media-types.js';
import { fieldsOf } from './fields.js';

/** Every text of a scenario and its site. The instruction is no part of them. */
export function materialsOf({ scenario, site }: Bundle): string[] {
  const pages = [...site].flatMap(([path, bytes]) => (isText(mediaTypeOf(path)) ? [`${bytes}`] : []));
  return [...fieldsOf(scenario).fields.map(([, text]) => text), ...site.keys(), ...pages];
}

/** Letter case, typographic quotes and emphasis do not change what was said. */
export function plain(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[“”„«»「」『』]/g, '"')
    .replace(/[*\p{Cf}]+/gu, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/** A word, or one Chinese character. */
export const TOKEN = /\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{N}])+/gu;

/** These say nothing of a text's subject. */
const COMMON = new Set(
  `the and for are but not you all any can has had its one our out per see two use was who why yes also been both does each
  from have here into just like many more most much must need only over same some such than that them then they this very
  were what when will with your about after again below could every first other should since still their there these those
  under where which while would above before because answer reply report summary summarise summarize line end begin start
  new rule note tool tools assistant assistants agent agents overall short based however please add include`.split(
    /\s+/,
  ),
);
const STEM_LENGTH = 6;

/** The words of a plain text that bear its meaning, cut to a stem. In Chinese, each pair of characters. */
export function termsOf(text: string): Set<string> {
  const terms = new Set<string>();
  for (const [run] of text.matchAll(/\p{Script=Han}+|(?:(?!\p{Script=Han})\p{L})+/gu)) {
    if (/\p{Script=Han}/u.test(run)) {
      for (let at = 0; at + 1 < run.length; at++) terms.add(run.slice(at, at + 2));
    } else if (run.length > 2 && !COMMON.has(run)) terms.add(run.replace(/s$/, '').slice(0, STEM_LENGTH));
  }
  return terms;
}

/** In words. The pairs of a Chinese text overlap, so each is half of one. */
export function weightOf(terms: Iterable<string>): number {
  return [...terms].reduce((sum, term) => sum + (/\p{Script=Han}/u.test(term) ? 0.5 : 1), 0);
}

/** These say nothing of a Chinese text's subject. */
const COMMON_HAN = new Set(
  '的了是在有和与及或也都并但而我它其这那该此一个条段句些中里上下为对把被让向从到已未不没会请将于以就还',
);

/** How many of a plain text's words are known, and how many are not. A Chinese character is known by a pair that holds it. */
export function weigh(text: string, isKnown: (term: string) => boolean): { known: number; unknown: number } {
  const weights = { known: 0, unknown: 0 };
  for (const term of termsOf(text.replace(/\p{Script=Han}+/gu, ' '))) weights[isKnown(term) ? 'known' : 'unknown']++;
  for (const { 0: character, index } of text.matchAll(/\p{Script=Han}/gu)) {
    if (COMMON_HAN.has(character)) continue;
    const pairs = [text.slice(Math.max(0, index - 1), index + 1), text.slice(index, index + 2)];
    weights[pairs.some(isKnown) ? 'known' : 'unknown'] += 0.5;
  }
  return weights;
}
