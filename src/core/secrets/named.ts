// Values that follow a name such as `db_password`: in code, settings, command lines, headers, URLs and prose.
import { valueComparedWith } from './compared.js';
import { declaredValue } from './declared.js';
import { MAX_LIST_CHARACTERS, MAX_VALUE_CHARACTERS } from './limits.js';
import { type Literal, literalAt, literalsInBrackets } from './literals.js';
import type { Name } from './names.js';
import { listsSigningKeys } from './signing.js';
import { leadOf, matchAt, POSSIBLE_SECRET, type SecretMatch, type Span, type TextForm } from './span.js';
import { valueInTuple } from './tuples.js';
import {
  endsMessage,
  isLongPhrase,
  isMixed,
  isWording,
  isWords,
  looksRandom,
  mayBePassphrase,
  namesSecret,
  standsForValue,
} from './values.js';

/** How a value is tied to its name. What only stands `near` a name must look like a secret by itself. */
type Tie = 'assigned' | 'near';

const SPACE = String.raw`[ \t]{0,40}`;
const TYPE = String.raw`(?:\s?:\s?&?(?:'static )?[A-Za-z][\w.<>[\]| ]{0,30}?(?= =)| string|\[\]| ?\{ get;[^{}\n]{0,20}\})`;
/** Between a name and its value. The first that matches counts. */
const JOINTS: [RegExp, Tie][] = [
  [new RegExp(`${TYPE}${SPACE}=(?![=>])${SPACE}`, 'y'), 'assigned'],
  // PHP's `var_dump` and `serialize`.
  [/"\]=>\s{1,80}string\(\d{1,5}\) |";s:\d{1,5}:/y, 'assigned'],
  // A header or variable as a record: `name: DB_PASSWORD`, then `value: …`.
  [/["']?,?\s{1,40}["']?value["']?[ \t]?[:=][ \t]{0,4}|","value":/iy, 'assigned'],
  [
    new RegExp(
      String.raw`(?:["'\x60]?\]?|\*\*)${SPACE}(?::=|=>|[=!]==?|\?=|:(?!:)|[=：＝])(?:\*\*(?= ))?${SPACE}`,
      'y',
    ),
    'assigned',
  ],
  [/["']?[\])]?\s{0,20}(?:\|\|=?|\?\?|\?:|\bor\b|\.(?:unwrap_or|orElse)\()\s{0,20}/y, 'assigned'],
  // One of several, as in `Unseal Key 1: …`.
  [/ #?\d{1,3}: /y, 'assigned'],
  [/(?:\.[eE]quals)?\((?=["'])/y, 'near'],
  [/["'],\s{0,20}(?:default\s?=\s?)?/y, 'near'],
  [/, ?(?=["'])/y, 'near'],
  [/ ?(?:[是为為は]|\|)[:：]? ?| (?:is|was|to|for [\w.@-]{1,40}(?: is|:)|\([^()\n]{1,30}\):):? |[ \t]{1,40}/y, 'near'],
];
const XML_ELEMENT = new RegExp(
  String.raw`(?:["' ][^<>\n]{0,200})?>\s{0,40}(?:<value>)?(?:<!\[CDATA\[)?(?<value>[^<>\s][^<>\n]{0,${MAX_VALUE_CHARACTERS}}?)(?:\]\]>)?\s{0,40}<\/`,
  'dy',
);
const SQL_VALUES = /[\w\s,"`]{0,200}\)\s{1,20}VALUES\s{0,20}(?=\()/iy;
/** What opens a list, or a call that makes a key of its argument. */
const BRACKET = /(?:new |&|await )?(?:\[\]\w{1,10}|[\w.:]{1,60}(?:<[\w, ]{1,30}>)?(?:\[\] ?|!)?)?[([{]/y;
/** It changes the type of a literal, and keeps its text. */
const CONVERSION = /(?:\[\]byte|Buffer\.from|String::from|new String|bytes|Encoding\.\w{1,10}\.GetBytes)\(/y;
/** In `password = lookup('X') or 'value'`, all that stands before the value. */
const BEFORE_FALLBACK = /[\w$.:>-]{1,80}(?:[([][^()[\]\n]{0,120}[)\]])? {0,4}(?:\|\||\?\?|\?:|or\b) {0,4}/y;
const WORD_LIST = new RegExp(String.raw`%[wW][[(][^\])%]{1,${MAX_LIST_CHARACTERS}}`, 'y');
const NEXT_LINE = /(?:\\|[|>][-+]?|<<[<~-]?["']?\w{1,20}["']?)?\r?\n[ \t]{0,80}/y;
const BLOCK_LINE = /([ \t]{1,200})(\S[^\r\n]{0,4096})(?:\r?\n|$)/y;
const LIST_ITEM =
  /(?:\r?\n[ \t]{0,80})?- ["']?(?<value>[^\s"']{1,4096})["']?[ \t]{0,40}(?:#[^\n]{0,200})?(?=\r?\n|$)/dy;
const WORD = new RegExp(
  String.raw`(?:[$#]?\{\{[^{}\n]{0,200}\}\}|\$\([^()\n]{0,200}\)|<[%?][^<\n]{0,200}?[%?]>|(?![&;][A-Za-z][\w ]{0,30}=|<\/|<br)[^\s"'\x60\\，。；、）]|\\[^\snrtu"'\\]){1,${MAX_VALUE_CHARACTERS}}`,
  'y',
);
const REST_OF_SETTING = /(?:[^\s"'\\]|[ \t]{1,4}(?=[^\s#])){1,400}(?=[ \t]{0,40}(?:#|\r?\n|$))/y;
const REST_OF_PAIR = /[^;"'\\\n]{1,200}(?=;)/y;
const LINE_END = /[ \t]{0,40}(?:\r?\n|$|#|\*\/|-->)/y;
const EXPRESSION = /^[!&*@$(-]{0,2}[A-Za-z_][\w$]*(?:(?:[?!]?\.|->|::)[A-Za-z_]\w*)*(?<opens>!?[([<])?/;
const COMMENT = /(?:^|\s)(?:#|\/\/|\/?\*|--\s|<!--|;\s)/;
const TAKES_NAME_AND_VALUE =
  /(?:define|env|environ\.get|ENV\.fetch|[sg]etProperty|setdefault|config|\.put|\.set|\.add|header)\(\s*["'][\w.]*$/i;
const TAKES_CONSTANT_AND_VALUE = /(?:\.put|\.set|setProperty|[hH]eader)\(\s*[\w.:]*$/;
export const AFTER_OPTION = /^(?:option|flag|argument|parameter|switch|with|when|from|instead|and|for|the|[A-Z]+)\W?$/;
/** In `get 'reset/:token' => 'passwords#edit'`, the name is part of a path. */
const RAILS_ROUTE = /(?:^|[\s{;])(?:get|post|put|patch|delete|match)[ (]+["'][^"'\s]*$/;
const RAILS_ACTION = /^[a-z][a-z\d_/]*#[a-z_][a-z\d_]*$/;
/** Under `cookie`, `credentials` or `authorization`, a plain word is a cookie's name, a mode or a role. */
const HOLDS_ANY_WORD = /key|token/i;
const LIST_OF_KEYS = /(?:(?:api|access|secret)[_-]?keys|(?:api|access|auth)[_-]?tokens)$/i;
const USUAL_OBJECT =
  /^(?:\w|self|this|cls|req|request|res|response|ctx|args|opts|options|params|props|config|cfg|settings|env|os|process|form|body|data|user|var|local)\./;
/** It names a record in the store, and gives access to nothing. */
const LAB_SESSION = /^lab-[\da-f]{12}$/;
const LONG_WORD = 400;

interface Search {
  text: string;
  form: TextForm;
  found: SecretMatch[];
  /** Lists up to here were read, so that nested names do not read them again. */
  listedUpTo: number;
  /** The same for lists of keys, which are read again inside another list because any word in them counts. */
  keysUpTo: number;
}

export function namedValues(text: string, form: TextForm, names: readonly Name[]): SecretMatch[] {
  const search: Search = { text, form, found: [], listedUpTo: 0, keysUpTo: 0 };
  let readUpTo = 0;
  for (const name of names) if (name.end > readUpTo) readUpTo = readValue(search, name);
  return search.found;
}

/** Returns the offset up to which no other name needs to be looked for. */
function readValue(search: Search, name: Name): number {
  const { text } = search;
  const element = matchAt(XML_ELEMENT, text, name.end)?.indices?.groups?.value;
  if (element && /<[\w:.]*$|\b(?:name|key)=["'][\w.]*$/.test(leadOf(text, name.start))) {
    return take(search, name, { start: element[0], end: element[1] }, 'assigned');
  }
  const columns = name.kind === 'key' ? undefined : matchAt(SQL_VALUES, text, name.end);
  if (columns) readList(search, name, name.end + columns[0].length);
  const paired = valueInTuple(text, name);
  if (paired) take(search, name, paired, 'assigned');
  for (const value of [valueComparedWith(text, name), declaredValue(text, name)])
    if (value) take(search, name, value, name.kind === 'password' ? 'assigned' : 'near');
  for (const [pattern, tie] of JOINTS) {
    const joint = matchAt(pattern, text, name.end)?.[0];
    if (joint !== undefined) return readAfter(search, name, joint, tieOf(text, name, joint, tie));
  }
  return 0;
}

function tieOf(text: string, name: Name, joint: string, tie: Tie): Tie {
  const lead = leadOf(text, name.start);
  if (tie === 'assigned') {
    const isChoice = /^["']\s*:/.test(joint) && /(?:\?|\bcase)\s*["'][\w.]*$/.test(lead);
    return isChoice || /\btypeof [\w.]*$/.test(lead) ? 'near' : tie;
  }
  if (joint.endsWith('(')) return /^\.|^(?:set|with)/i.test(joint.length > 1 ? joint : name.written) ? 'assigned' : tie;
  if (/^["'],/.test(joint)) return name.written.startsWith('--') || TAKES_NAME_AND_VALUE.test(lead) ? 'assigned' : tie;
  if (joint.startsWith(',')) return TAKES_CONSTANT_AND_VALUE.test(lead) ? 'assigned' : tie;
  const isKeyword = name.written === 'PASSWORD' || name.written.startsWith('--') || /^\s*(?:ENV|set \S+) $/.test(lead);
  return isKeyword && joint.trim() === '' ? 'assigned' : tie;
}

function readAfter(search: Search, name: Name, joint: string, tie: Tie): number {
  const { text } = search;
  const offset = name.end + joint.length;
  const nextLine = tie === 'assigned' ? matchAt(NEXT_LINE, text, offset)?.[0] : undefined;
  const start = offset + (nextLine?.length ?? 0);
  if (nextLine && /^[|>]/.test(nextLine) && name.kind !== 'key' && name.kind !== 'related')
    return readBlock(search, name, start);
  const literal = literalAt(text, start);
  if (literal) return isBetweenStrings(text, name, literal) ? 0 : take(search, name, literal, tie);
  const conversion = matchAt(CONVERSION, text, start)?.[0];
  const converted = conversion && literalAt(text, start + conversion.length);
  if (converted) take(search, name, converted, tie);
  if (nextLine && text.startsWith('- ', start)) return readItems(search, name, start);
  if (tie === 'assigned' && readWords(search, name, start)) return 0;
  const bracket = tie === 'assigned' ? matchAt(BRACKET, text, start)?.[0] : undefined;
  if (bracket) readList(search, name, start + bracket.length - 1);
  const lookup = tie === 'assigned' ? matchAt(BEFORE_FALLBACK, text, start)?.[0] : undefined;
  const fallback = lookup && literalAt(text, start + lookup.length);
  if (fallback) take(search, name, fallback, tie);
  const word = wordAt(search, name, start);
  // On the next line, a word with a colon is the name of another setting.
  if (!word || (nextLine && /^[\w.-]+(?::$|=[^=])/.test(text.slice(word.start, word.end + 1).trimEnd()))) return 0;
  // Each name inside a very long word would read the rest of it again.
  const passedOver = word.end - word.start > LONG_WORD ? word.end - LONG_WORD / 2 : 0;
  if (!nextLine && tie === 'assigned' && isPlainlyValue(search, name, joint, word))
    return take(search, name, word, tie) || passedOver;
  if (tie === 'near' && isToldPassword(text, name, joint, word))
    return take(search, name, word, 'assigned') || passedOver;
  const end = isExpression(search, name, word) ? 0 : take(search, name, word, 'near');
  return end || passedOver;
}

/** In `"password='" + value + "'"`, a quote after the name ends a string, or is text. */
function isBetweenStrings(text: string, name: Name, { start, end }: Literal): boolean {
  const value = text.slice(start, end);
  if (/^["'`]|"[:,]\s?["[{]|"[}\]]/.test(value)) return true;
  if (!/^(?:\s|[+.,%;)\]}])/.test(value)) return false;
  const quotes = (leadOf(text, name.start) + text.slice(name.start, start - 1)).split(text.charAt(start - 1)).length;
  return quotes % 2 === 0 || /[\s+.,(]$/.test(value);
}

/** A value with no quotes. Where it ends depends on what it stands in. */
function wordAt({ text, form }: Search, name: Name, offset: number): Span | undefined {
  const before = text.charAt(name.start - 1);
  const isDefault = text.startsWith('${', name.start - 2);
  const start = isDefault && text[offset] === '-' ? offset + 1 : offset;
  let word = matchAt(WORD, text, start)?.[0];
  if (!word) return undefined;
  if (before === '?' || before === '&') word = word.replace(/&.*/, '');
  else if (before === ';' && !word.includes(';')) word = matchAt(REST_OF_PAIR, text, start)?.[0] ?? word;
  else if (startsSetting(leadOf(text, name.start), text.slice(name.end, start), form) && !/^[!&*$<{[]/.test(word)) {
    const rest = matchAt(REST_OF_SETTING, text, start)?.[0];
    const mayBeCommand = form !== 'settings' && text[start - 1] === '=' && /^PGPASS|PWD$|SSHPASS/.test(name.written);
    if (rest && name.kind === 'password' && !mayBeCommand && !/[=:]\s|\s(?:-|\S*[=/])|[;&|]/.test(rest)) word = rest;
  }
  if (isDefault) word = word.replace(/\}.*/, '');
  let end = word.length;
  const closesOwn = (at: number): boolean => word.includes('([{<'.charAt(')]}>'.indexOf(word.charAt(at))));
  while (
    end > 0 &&
    (',;.'.includes(word.charAt(end - 1)) || (')]}>'.includes(word.charAt(end - 1)) && !closesOwn(end - 1)))
  )
    end--;
  return { start, end: start + end };
}

/** Its value runs to the end of the line. Outside a file of settings, only what is written like one counts. */
function startsSetting(lead: string, joint: string, form: TextForm): boolean {
  if (form === 'settings') return /^\s*(?:[#;-] ?)?[\w.]*$/.test(lead);
  const start = form === 'code' ? /^\s*(?:#|\/\/|\*|--) ?[\w.]*$/ : /^\s*(?:\d+[\t:→|]\s*)?(?:[#;-] ?)?[\w.]*$/;
  return /^(?:[:：] ?|=)$/.test(joint) && start.test(lead);
}

/** Whether even an ordinary word is a value here, as in `--password=word`, and not a variable or a sentence. */
function isPlainlyValue({ text, form }: Search, name: Name, joint: string, word: Span): boolean {
  const value = text.slice(word.start, word.end);
  if (/^[\w.$]+[([](?:$|.*[)\]]$)|^[!&*|>-]/.test(value)) return false;
  if (name.written.startsWith('-')) return joint === '=' || !AFTER_OPTION.test(value);
  const lead = leadOf(text, name.start);
  if (isProperty(value, form, name, lead)) return false;
  const endsLine = matchAt(LINE_END, text, word.end) !== undefined;
  if (joint === '=' && (/[?&;]$/.test(lead) || /\b(?:host|user|dbname)=\S+ $/.test(lead))) return true;
  if (joint === '=' && /^[A-Z\d_]+$/.test(name.written) && form !== 'code') return true;
  if (form === 'settings') return endsLine;
  if (joint === '=' && lead.split(/["'`]/).length % 2 === 0) return true;
  if (/^X-/i.test(name.written) && joint.startsWith(':')) return true;
  const takesWords = name.kind === 'password' || (name.kind === 'token' && HOLDS_ANY_WORD.test(name.written));
  if (!endsLine || !takesWords || joint.includes('==')) return false;
  return COMMENT.test(lead) || /[^ -~]/.test(name.written) || (form === 'text' && !/ =|:=/.test(joint));
}

/** `config.database` reads an object, while `maple.otter` is a password wherever a single word would be one. */
function isProperty(value: string, form: TextForm, name: Name, lead: string): boolean {
  if (form === 'settings' || !/^[A-Za-z_]+(?:\.[A-Za-z_]+)+$/.test(value)) return false;
  return USUAL_OBJECT.test(value) || (form === 'code' && !isInWording(lead, name));
}

/** A note that gives a password with no digits, as in "the password is …". Amid Chinese, any Latin word stands out. */
function isToldPassword(text: string, name: Name, joint: string, word: Span): boolean {
  if (name.kind !== 'password') return false;
  const value = text.slice(word.start, word.end);
  if (/[^ -\u052f]/.test(name.written)) return isWords(value, 6);
  return /^ (?:is|was|to|for|\()/.test(joint) && isLongPhrase(value);
}

/** Such as `args.password2`, `sha256(text)` and, in code, `base64Text`. */
function isExpression({ text, form }: Search, name: Name, word: Span): boolean {
  const value = text.slice(word.start, word.end);
  const isCode = form === 'code' && !isInWording(leadOf(text, word.start), name);
  const match = EXPRESSION.exec(value);
  if (!match) return /^[([{}/!]/.test(value) && !looksRandom(value);
  const [chain] = match;
  const rest = value.slice(chain.length);
  if (match.groups?.opens) return isCode || !looksRandom(value) || /[)\]]$/.test(value);
  if (looksRandom(chain) || /\d\d/.test(chain) || !/^(?:$|[,;)\]}&|?=+!])/.test(rest)) return false;
  return /\.|->|::|^[$@]/.test(chain) ? form !== 'settings' : isCode;
}

/** In a comment or a string, as far as its own line shows. */
function isInWording(lead: string, name: Name): boolean {
  return COMMENT.test(lead) || lead.split(/["'`]/).length % 2 === 0 || /[^ -~]/.test(name.written);
}

function readList(search: Search, name: Name, open: number): void {
  const { text } = search;
  const isKeyList = text[open] === '[' && LIST_OF_KEYS.test(name.written);
  const isSigningList = listsSigningKeys(text, name, open);
  const progress = isKeyList || isSigningList ? 'keysUpTo' : 'listedUpTo';
  // A function's body is no list, and neither is an index.
  if (
    open < search[progress] ||
    /function$|[\w$]\[$/.test(text.slice(Math.max(0, open - 8), open + (text[open] === '[' ? 1 : 0)))
  )
    return;
  const { literals, end } = literalsInBrackets(text, open);
  search[progress] = end;
  const isPair =
    /(?:auth|cred\w*)$/i.test(name.written) &&
    /^[([][^()[\]{},]*,\s*b?(["'])[^\n]*\1,?\s*[)\]]$/.test(text.slice(open, end));
  for (const literal of literals) {
    if (/^\s?(?::|=>)/.test(text.slice(literal.after, literal.after + 3))) continue;
    if (isPair && literal === literals.at(-1)) take(search, { ...name, kind: 'password' }, literal, 'assigned');
    else if (isSigningList && isItem(text, literal)) take(search, { ...name, kind: 'password' }, literal, 'assigned');
    else if (isKeyList && isItem(text, literal)) take(search, { ...name, kind: 'token' }, literal, 'assigned');
    else take(search, name, literal, 'near');
  }
}

/** Not the argument of a call or the index of a lookup, as in `[env('first'), keys['second']]`. */
function isItem(text: string, { start }: Literal): boolean {
  return /(?:^|,|(?<![\w\])])\[)\s*$/.test(leadOf(text, start - 1));
}

/** Ruby's `%w[one two]`. */
function readWords(search: Search, name: Name, offset: number): boolean {
  const list = matchAt(WORD_LIST, search.text, offset)?.[0];
  for (const { 0: word, index } of list?.matchAll(/(?<=[\s[(])[^\s\])]+/g) ?? [])
    take(search, name, { start: offset + index, end: offset + index + word.length }, 'near');
  return list !== undefined;
}

/** Each line of a block scalar in YAML, which are those that stand further in than its name. */
function readBlock(search: Search, name: Name, from: number): number {
  const { text } = search;
  const depth = /[^\w]*/.exec(leadOf(text, name.start))?.[0].length ?? 0;
  let offset = text.lastIndexOf('\n', from) + 1;
  while (offset - from < MAX_LIST_CHARACTERS) {
    const [line, indent = '', value = ''] = matchAt(BLOCK_LINE, text, offset) ?? [];
    if (!line || indent.length <= depth) break;
    const start = offset + indent.length;
    if (!value.startsWith('-----')) take(search, name, { start, end: start + value.trimEnd().length }, 'assigned');
    offset += line.length;
  }
  return offset;
}

/** The items of a list in YAML. */
function readItems(search: Search, name: Name, from: number): number {
  if (from < search.listedUpTo) return 0;
  let offset = from;
  while (offset - from < MAX_LIST_CHARACTERS) {
    const item = matchAt(LIST_ITEM, search.text, offset);
    const [start, end] = item?.indices?.groups?.value ?? [];
    if (!item || start === undefined || end === undefined) break;
    take(search, name, { start, end }, 'near');
    offset += item[0].length;
  }
  search.listedUpTo = offset;
  return 0;
}

function take({ text, form, found }: Search, name: Name, { start, end }: Span, tie: Tie): number {
  const value = text.slice(start, end);
  if (standsForValue(value) || endsMessage(text.slice(name.end, start), value)) return 0;
  if (RAILS_ACTION.test(value) && RAILS_ROUTE.test(leadOf(text, name.start))) return 0;
  const joint = form === 'code' ? '' : text.slice(name.end, Math.min(start, name.end + 4));
  if (!isSecret(name, value, tie) && !isSecretVariable(name, joint, value)) return 0;
  const isSure = tie === 'assigned' || looksRandom(value);
  const isCredential =
    isSure && (name.kind === 'password' || name.kind === 'token') && /^(?=.*\d)[\w+/=@#!%^&*.~-]{8,}$/.test(value);
  found.push({ kind: isCredential && isMixed(value) ? 'named-credential' : POSSIBLE_SECRET, start, end });
  return end;
}

/** In `DB_PASSWORD=secret` the value names no field, and in `API_TOKEN="k9 x2f"` it is no label. */
function isSecretVariable({ kind, written }: Name, joint: string, value: string): boolean {
  if ((kind !== 'password' && kind !== 'token') || !/^[A-Z\d_]+$/.test(written) || !/^(?:=|: )["']?$/.test(joint))
    return false;
  return /^[a-z]+\d?$/.test(value) ? namesSecret(value) : !isWording(value) && isMixed(value.replaceAll(' ', ''));
}

function isSecret({ kind, written }: Name, value: string, tie: Tie): boolean {
  if (kind === 'key' && LAB_SESSION.test(value)) return false;
  if (looksRandom(value)) return true;
  if (kind === 'key' || namesSecret(value) || /^[a-z_]+=$/.test(value)) return false;
  if (/^\d+$/.test(value))
    return kind === 'password'
      ? value.length >= (/cv/i.test(written) ? 3 : 4)
      : kind === 'token' && value.length >= (/key/i.test(written) ? 4 : 8);
  if (tie === 'near' && /^[a-z]+!$/.test(value)) return false;
  if (tie === 'near' || kind === 'related')
    return isMixed(value) && !/^(?:sha|md|utf|base|[hre]s|aes|oauth|u?int|x)-?\d+[\w-]{0,4}$/i.test(value);
  if (isWording(value)) return kind === 'password' && mayBePassphrase(value);
  return kind === 'password' || HOLDS_ANY_WORD.test(written) || !/^[a-z]{1,11}$|^[A-Z][a-z]+$|\s/.test(value);
}
