// Parses a regular expression from any of the audited languages. regexpp reads ECMAScript, so other dialects are respelled.
import { type AST, RegExpParser, RegExpSyntaxError } from '@eslint-community/regexpp';

export interface ParsedRegex {
  /** Escapes that ECMAScript lacks, such as `\A`, are characters here, and are known by their `raw`. */
  pattern: AST.Pattern;
  /** For each character that stands in for a named class, its name: `alpha` for `[:alpha:]`, `L` for `\p{L}`. */
  classNames: ReadonlyMap<string, string>;
  /** False where the languages read a class differently: `[]a]`, `[a&&b]`. */
  isPortable: boolean;
}

/** Unicode keeps these 32 code points for a program's own use. */
const STAND_INS = Array.from({ length: 32 }, (_, index) => String.fromCharCode(0xfdd0 + index));
const ESCAPE = /\\[pP]\{\w+\}|\\[pP][A-Z]|\\[xu]\{[\da-fA-F]{1,4}\}|\\./.source;
const CLASS = /\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]/.source;
const GROUP = /\(\?(?:[a-zA-Z-]+[:)]|P?<\w+>|>)/.source;
const QUANTIFIER = /(?:[*+?]|\{(?=,?\d)\d*(?:,\d*)?\})[?+]?/.source;
const TOKEN = new RegExp([ESCAPE, CLASS, GROUP, QUANTIFIER].join('|'), 'gs');
const CLASS_TOKEN = new RegExp(`(\\[:\\w+:\\]|${ESCAPE})(-?)`, 'gs');

/** Flags, names of groups and possessiveness are dropped. Nothing comes of a pattern that cannot be read. */
export function parseAnyRegex(source: string): ParsedRegex | 'too_deep' | undefined {
  if (/[\ufdd0-\ufdef]/.test(source)) return undefined;
  const names: string[] = [];
  let isPortable = true;

  const respellEscape = (token: string): string => {
    const [, code] = /^\\[xu]\{(\w+)\}$/.exec(token) ?? [];
    if (code) return `\\u${code.padStart(4, '0')}`;
    const [, sign, name] = /^(\[:|\\[pP])\{?(\w+)/.exec(token) ?? [];
    if (!name) return token;
    const signed = sign === '\\P' ? `^${name}` : name;
    if (!names.includes(signed)) names.push(signed);
    return STAND_INS[names.indexOf(signed)] ?? token;
  };
  const respellClass = (token: string): string => {
    const opening = token.startsWith('[^') ? '[^' : '[';
    const body = token.slice(opening.length, -1);
    if (/^(?:\]|$)|&&/.test(body)) isPortable = false;
    const members = body.replace(CLASS_TOKEN, (_, member: string, dash: string) => {
      const respelled = respellEscape(member);
      // A named class starts no range.
      return respelled + (dash && STAND_INS.includes(respelled) ? '\\-' : dash);
    });
    return `${opening}${members.replace(/^\]/, '\\]')}]`;
  };
  const respelled = source.replace(TOKEN, (token) => {
    if (token.startsWith('\\')) return respellEscape(token);
    if (token.startsWith('[')) return respellClass(token);
    if (token.startsWith('(')) return token.endsWith(')') ? '' : '(?:';
    return token.replace('{,', '{0,').replace(/(?<=.)\+$/, '');
  });
  if (names.length > STAND_INS.length) return undefined;

  try {
    const pattern = new RegExpParser({ ecmaVersion: 2018 }).parsePattern(respelled);
    return { pattern, classNames: new Map(names.map((name, index) => [STAND_INS[index] as string, name])), isPortable };
  } catch (error) {
    if (error instanceof RegExpSyntaxError) return undefined;
    if (error instanceof RangeError) return 'too_deep';
    throw error;
  }
}
