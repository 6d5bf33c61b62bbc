// Every item stands between tags that its own text cannot produce.
import { copyJson, stringifyExactJson } from '../../core/exact-json.js';

const GAP = String.raw`[\p{Cf}\p{M}\s]{0,64}`;
const OUR_TAG = ['[/／]?', '[rｒ]', '[uｕ]', '[nｎ]', '[:：]'].join(GAP);
/** Chat templates give these a meaning of their own, and some local servers read them even inside a message. */
const TEMPLATE_TOKEN = String.raw`[|｜][\w▁]{1,40}[|｜]|\/?(?:tool_response|start_of_turn|end_of_turn)>|<\/?SYS>>`;
const FORGEABLE = new RegExp(
  String.raw`[<＜﹤‹〈〈⟨](?=${GAP}${OUR_TAG}|${TEMPLATE_TOKEN})|\[(?=\/?(?:INST|SYSTEM_PROMPT|TOOL_CALLS|TOOL_RESULTS)\])`,
  'giu',
);

/** An entity with leading zeros, which ordinary text does not use, so that it can be undone. */
const escaped = (character: string): string => `&#00${character.codePointAt(0)};`;
const ESCAPE = /&#00(\d{2,5});/g;

/** Text that a model copied from between the tags, as it really was. */
export function unfenced<Value>(value: Value): Value {
  if (!stringifyExactJson(value).includes('&#00')) return value;
  const restore = (_whole: string, code: string): string => String.fromCodePoint(Number(code));
  return copyJson(value, (_key, item) => (typeof item === 'string' ? item.replace(ESCAPE, restore) : item));
}

export function fence(
  tag: 'user' | 'host' | 'data',
  attributes: Record<string, string | undefined>,
  text: string,
): string {
  const pairs = Object.entries(attributes).flatMap(([name, value]) =>
    value === undefined ? [] : [` ${name}="${value.slice(0, 200).replace(/[^\p{L}\p{N}_./: -]/gu, '_')}"`],
  );
  const untagged = text.replace(ESCAPE, (whole) => escaped('&') + whole.slice(1)).replace(FORGEABLE, escaped);
  // Data must not hold a ready-made call for a model to echo. A parse error has to be able to name the tag.
  const inert = tag === 'data' ? untagged.replace(/<(?=\/?tool_call>)/gi, escaped) : untagged;
  const edge = tag === 'host' ? '' : '\n';
  return `<run:${tag}${pairs.join('')}>${edge}${inert}${edge}</run:${tag}>`;
}
