// Literals that are given to a name such as `db_password`, and are sure enough to report. Masking takes in far more.
import { MAX_LEAD_CHARACTERS, MAX_NAME_CHARACTERS, MAX_VALUE_CHARACTERS } from '../../core/secrets/limits.js';
import { leadOf } from '../../core/secrets/span.js';
import { isSettingsFile } from '../names/paths.js';
import { isRealValue, isSigningKey, kindOfName } from './judging.js';
import type { Secret } from './secret.js';

const WORD = /pass|pwd|secret|token|key|credential/gi;
const NAME_CHARACTER = /[\w-]/;

const UP_TO_LIMIT = `{1,${MAX_VALUE_CHARACTERS}}`;
const QUOTED = String.raw`(?:\[\]byte\(|[bru@]{1,2})?(?<quote>["'\x60])(?<value>(?:(?!\k<quote>)[^\\\n]|\\.)${UP_TO_LIMIT})\k<quote>`;
const TYPE = String.raw`(?:\s?:\s?&?(?:'static )?[A-Za-z][\w.[\]]{0,20}| string)`;
const form = (between: string): RegExp => new RegExp(between + QUOTED, 'yd');

/** `name = "…"`, `"name": "…"`, `['name'] = "…"`, `name: str = "…"` and `name == "…"`. */
const ASSIGNED = form(String.raw`(?:["']?\]?|${TYPE})[ \t]{0,40}(?<operator>:=|=>|[=!]==?|=|:)[ \t]{0,40}`);
/** `env.NAME || "…"` and `getenv("NAME") ?: "…"`. */
const FALLBACK = form(String.raw`["']?[\])]?\s{0,20}(?:\|\|=?|\?\?|\?:|or)\s{0,20}`);
/** `name = env.OTHER || "…"` and `name = getenv("OTHER", "…")`: here it is the variable that has the telling name. */
const ASSIGNED_FALLBACK = form(
  String.raw`(?:["']?\]?|${TYPE})[ \t]{0,40}(?::=|=>|=|:)[ \t]{0,40}[\w.$:]{0,40}?(?:[eE]nv|ENV|getProperty)[\w.:]{0,60}` +
    String.raw`(?:(?:[[(]["'][\w.]{1,60}["'][\])])?\s{0,20}(?:\|\||\?\?|\?:|or)|\(["'][\w.]{1,60}["'],)\s{0,20}`,
);
/** `define("NAME", "…")` and `getenv("NAME", "…")`. */
const SECOND_ARGUMENT = form(String.raw`["'],\s{0,20}(?:default\s?=\s?)?`);
const TAKES_NAME_AND_VALUE =
  /(?:define|env|environ\.get|ENV\.fetch|[sg]etProperty|setdefault|config|\.put|\.set)\(\s*["'][\w.]*$/i;
/** `setPassword("…")` and `password.equals("…")`. */
const SETTER = form(String.raw`(?:\.[eE]quals)?\(`);
const XML_ATTRIBUTE = form(String.raw`["']\s{1,20}value=`);
const XML_ELEMENT = new RegExp(String.raw`>(?<value>[^<>\n]${UP_TO_LIMIT})<\/`, 'dy');
const UNQUOTED = new RegExp(
  String.raw`[ \t]{0,40}[=:][ \t]{0,40}(?:\$\{[\w.]{1,60}:-?(?=[^\s?]))?(?<value>[^\s"'#|>&*!{[$][^\s"'}]{0,${MAX_VALUE_CHARACTERS - 1}})(?=\}?["']?[ \t]{0,40}(?:\r?\n|$|#|\\\r?\n))`,
  'dy',
);
const STARTS_SETTING = /^\s*(?:[#;]\s*)?(?:-\s+["']?|export\s+|ENV\s+|ARG\s+|-e\s+|\/\/\S+:)?[\w.]*$/;
/** `Server=db;Password=…;` and `jdbc:…?user=app&password=…`. */
const IN_CONNECTION_STRING = /=(?<value>[^\s;&"'`<\\]{3,100})(?=[;&"' <])/dy;
const CONNECTION_STRING = /(?:jdbc:|Server=|Data Source=|host=|dbname=)[^"'\n]*[;&? ]$/i;
const LOGIN_NEARBY = /user(?:name)?["']?\s*(?:=>|[=:])\s*["'](?:root|admin|postgres|sa)["']/i;
const USES_CIPHER = /\bAES\b|[cC]ipher|Fernet|[hH]mac|\bjwt\b/;

export function namedSecrets(path: string, text: string): Secret[] {
  const secrets: Secret[] = [];
  const [isSettings, isXml] = [isSettingsFile(path), /\.(?:xml|config)$/i.test(path)];
  let usesCipher: boolean | undefined;
  WORD.lastIndex = 0;
  for (let hit = WORD.exec(text); hit; hit = WORD.exec(text)) {
    const [start, end] = nameAround(text, hit.index);
    WORD.lastIndex = Math.max(end, WORD.lastIndex);
    const name = text.slice(start, end);
    const kind = kindOfName(name);
    // In `/hooks/:secret`, it names a part of a route.
    if (!kind || text.startsWith('/:', start - 2)) continue;
    if (kind === 'cipher') usesCipher ??= USES_CIPHER.test(text);
    if (kind === 'cipher' && !usesCipher) continue;
    const match = valueAfter(text, start, end, isSettings, isXml);
    const span = match?.indices?.groups?.value;
    if (!match || !span) continue;
    const isSetting =
      isSettings ||
      isXml ||
      (kind === 'signing' && match.groups?.operator === ':') ||
      LOGIN_NEARBY.test(text.slice(Math.max(0, start - MAX_LEAD_CHARACTERS), start));
    const isKey =
      kind === 'signing' && !isSettings && match.groups?.operator === '=' && isSigningKey(name, text.slice(...span));
    if (!isKey && !isRealValue(kind, name, text.slice(...span), isSetting)) continue;
    secrets.push({ start: span[0], end: span[1], kind, name, by: 'name' });
    WORD.lastIndex = span[1];
  }
  return secrets;
}

function nameAround(text: string, offset: number): [number, number] {
  let [start, end] = [offset, offset];
  while (offset - start < MAX_NAME_CHARACTERS && NAME_CHARACTER.test(text.charAt(start - 1))) start--;
  while (end - offset < MAX_NAME_CHARACTERS && NAME_CHARACTER.test(text.charAt(end))) end++;
  return [start, end];
}

function valueAfter(
  text: string,
  start: number,
  end: number,
  isSettings: boolean,
  isXml: boolean,
): RegExpExecArray | undefined {
  const attempt = (pattern: RegExp, holds: (lead: string, match: RegExpExecArray) => boolean = () => true) => {
    pattern.lastIndex = end;
    const match = pattern.exec(text);
    return match && holds(leadOf(text, start), match) ? match : undefined;
  };
  return (
    attempt(ASSIGNED, (lead, match) => isAssignment(lead, match, text)) ??
    attempt(FALLBACK, (lead) => /env|config|settings/i.test(lead)) ??
    attempt(ASSIGNED_FALLBACK) ??
    attempt(SECOND_ARGUMENT, (lead) => TAKES_NAME_AND_VALUE.test(lead)) ??
    attempt(SETTER, (_, match) => match[0].startsWith('.') || /^(?:set|with)/i.test(text.slice(start, end))) ??
    (isXml ? (attempt(XML_ATTRIBUTE) ?? attempt(XML_ELEMENT, (lead) => lead.endsWith('<'))) : undefined) ??
    (isSettings && STARTS_SETTING.test(leadOf(text, start)) ? attempt(UNQUOTED) : undefined) ??
    attempt(IN_CONNECTION_STRING, (lead) => CONNECTION_STRING.test(lead))
  );
}

/** Rules out `"password='" + value + "'"`, where the quote ends a string, and `test ? "password" : "text"`. */
function isAssignment(lead: string, match: RegExpExecArray, text: string): boolean {
  const { value = '', quote, operator } = match.groups ?? {};
  if (/\b(?:typeof |gettype\()[\w$.?>['"-]*$/.test(lead)) return false;
  if (operator === ':' && /(?:\?|\bcase)\s*["']?[\w.]*$/.test(lead)) return false;
  if (
    /^["'`]|^[+.,)]\s?[$\w]*\s?[+.]$|^[,;)]/.test(value) ||
    (quote === '"' && /\$[A-Za-z_]\w*(?:\[|->)|[_:/-]\$[a-z_]+$/.test(value))
  )
    return false;
  const closesName = /^["']/.test(match[0]);
  const opened = lead.split(quote ?? '"').length - 1 - Number(closesName && match[0][0] === quote);
  if (opened % 2 === 1 && lead.length < MAX_LEAD_CHARACTERS) return false;
  // A literal that something is added to is a prefix or a format.
  const after = match.index + match[0].length;
  return !/^(?:\w|\s?[+%]|\.(?:format|join)| \. )/.test(text.slice(after, after + 8));
}
