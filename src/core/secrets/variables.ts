// The literals that a text gives to its variables, constants and fields.
import { MAX_ALIAS_STEPS, MAX_TEMPLATES } from './limits.js';
import { literalAt } from './literals.js';
import { leadOf, matchAt, type Span } from './span.js';
import { valueInTuple } from './tuples.js';
import { standsForValue } from './values.js';

interface Value extends Span {
  /** Two literals with their brackets and quotes, such as a user and a password. */
  isPair?: boolean;
}

export interface HeldValue extends Value {
  /** Given with a colon or an arrow, so that only `table.name` or `table['name']` means it. */
  isEntry: boolean;
}

/** Only where a quote follows on the line. */
const SIGN =
  /(?:=(?<![=!<>+*/%-]=)>?(?!=)|:(?<!::)(?![:=])|,(?<=define\(["']\w{1,60}["'],))\s{0,80}(?=(?:\(\s{1,80})?[^\n"'`]{0,120}["'`])/g;
/** A type may stand between the name and the sign. */
const NAME =
  /\b(?:(\w{1,60})(?:: ?[\w&'.<>[\]| ]{1,30}| string|\[\]| ?\{ get;[^{}]{0,20}\})|(\w{1,60})["']?\]?)[ \t]{0,40}(?::|\|\||\?\?)?$/;
const OTHER_NAMES = /(?:[$@]?\w{1,60}, ?){1,8}[$@]?\w{1,60}(?=[)\]]? ?:?$)/;
/** What hands on the literal after it: a bracket, or a conversion such as `String::from(`. */
const CONVERSION =
  /(?:\(|(?:String::from|new String|\[\]byte|Buffer\.from|Some|str|bytes|Template|\w{0,20}\.(?:GetBytes|of))\()\s{0,80}/y;
/** Before a literal that is one of the values that an expression may have. */
const ALTERNATIVE =
  /(?:\|\||\?[?:]?|\s:|\b(?:or|else)|(?:\bif [^{}\n]{1,80}|else )\{|(?:unwrap_or\w{0,5}|orElse)\((?:\|_?\|)?|(?:\bget|env|fetch|Property|OrDefault)\([^(),\n]{1,80},(?: ?default ?=)?)\s{0,8}(?=[bru@]?["'`])/gi;
const PAIR = /[([](?:\s{0,80}(["'])[^"'\n]{1,200}\1,?){2}\s{0,80}[)\]]/y;
const REST_OF_VALUE = /(?:(?! = )[^\n;]){0,200}/y;
const ALIAS =
  /=(?<![=!<>+]=) ?(?:[$@]?\w{1,60}(?:\.|->|::))?[$@&]?([A-Za-z_]\w{0,60})(?:\.\w{1,12}\(\))?(?=;|\r?\n|$)/g;
const SHELL_VARIABLE = /=(?<=(?:^|\s)([A-Z][A-Z\d_]{0,60})=)[\w+/@#!%^*.~-]{6,200}(?=;|\r?\n|$)/g;

/** By name, in the order of the text. */
export function heldValues(text: string): Map<string, HeldValue[]> {
  const held = new Map<string, HeldValue[]>();
  const give = (name: string | undefined, values: readonly Value[], isEntry: boolean): void => {
    if (!name) return;
    const known = held.get(name) ?? [];
    known.push(...values.map(({ start, end, isPair }) => ({ start, end, isPair, isEntry })));
    held.set(name, known);
  };
  const mayBeSecret = ({ start, end }: Span): boolean => !standsForValue(text.slice(start, end));
  for (const { 0: sign, index } of text.matchAll(SIGN)) {
    const isEntry = /^(?::|=>)/.test(sign);
    const values = valuesAt(text, index + sign.length, isEntry);
    const pairs = isEntry ? [] : pairsInTuple(text, index);
    for (const { name, value } of pairs) if (mayBeSecret(value)) give(name, [value], false);
    const secrets = pairs.length > 0 ? [] : values.filter(mayBeSecret);
    if (secrets.length > 0) give(nameBefore(text, index), secrets, isEntry);
  }
  for (const { 0: whole, 1: name, index } of text.matchAll(SHELL_VARIABLE))
    give(name, [{ start: index + 1, end: index + whole.length }].filter(mayBeSecret), false);
  const aliases = held.size > 0 ? [...text.matchAll(ALIAS)] : [];
  for (let step = 0; step < MAX_ALIAS_STEPS; step++) {
    for (const { 1: source = '', index: sign } of aliases) {
      const values = held.get(source)?.slice(-MAX_TEMPLATES);
      const name = values && nameBefore(text, sign);
      if (name && !held.has(name)) give(name, values, false);
    }
  }
  return held;
}

function nameBefore(text: string, sign: number): string | undefined {
  const [, typed, plain] = NAME.exec(leadOf(text, sign).trimStart()) ?? [];
  return typed ?? plain;
}

function pairsInTuple(text: string, sign: number): { name: string; value: Span }[] {
  const lead = leadOf(text, sign);
  const names = lead.includes(',') ? OTHER_NAMES.exec(lead) : null;
  if (!names) return [];
  const from = sign - lead.length + names.index;
  return [...names[0].matchAll(/\w+/g)].flatMap(({ 0: name, index }) => {
    const value = valueInTuple(text, { start: from + index, end: from + index + name.length });
    return value ? [{ name, value }] : [];
  });
}

function valuesAt(text: string, offset: number, isEntry: boolean): Value[] {
  const pair = isEntry ? undefined : matchAt(PAIR, text, offset)?.[0];
  if (pair) return [{ start: offset, end: offset + pair.length, isPair: true }];
  const first = literalAt(text, offset + (matchAt(CONVERSION, text, offset)?.[0].length ?? 0));
  if (isEntry) return first ? [first] : [];
  const rest = matchAt(REST_OF_VALUE, text, offset)?.[0] ?? '';
  const literals = (rest.search(ALTERNATIVE) < 0 ? [] : [...rest.matchAll(ALTERNATIVE)]).map(({ 0: lead, index }) =>
    literalAt(text, offset + index + lead.length),
  );
  return [first, ...literals].filter((literal) => literal !== undefined);
}
