import type { Dialect, Fragment } from './dialect.js';
import { placeAfter, placedOutput } from './places.js';

const EACH = /^(?:each|for)\s+(\w+)(?:\s*,\s*\w+)?\s+(?:in|of)\s+(.+)/;
const RAW_LINE = /^[\w#.:-]*(?:\([^\n]{0,500}\))?!=\s*(.+)/;
const RAW_INLINE = /!\{([^{}]+)\}|[(,\s][\w-]+!=\s*([\w$.]+)(?=[^\n]{0,500}\))/g;
const ELEMENT = /^([a-z][\w-]*)?[\w#.-]*\((.{0,2000})\)/;
const ATTRIBUTE = /([\w:@-]+)\s*=\s*((?:"[^"]*"|'[^']*'|`[^`]*`|\([^()]*\)|\s*(?:\+|\|\|)\s*|[^\s,"'`()])+)/g;
/** The fixed text with which a value starts. */
const FIXED_START = /^(?:"([^"]*)"|'([^']*)'|`([^`$]*))/;
const INTERPOLATION = /#\{([^{}]+)\}/g;

/** Pug: `=` and `#{}` escape; `!=` and `!{}` do not. Blocks end where the indentation does. */
export const pug: Dialect = {
  applies: (path) => /\.(pug|jade)$/i.test(path),
  fragments(text) {
    const fragments: Fragment[] = [];
    const open: number[] = [];
    let commentIndent = Number.POSITIVE_INFINITY;
    let scriptIndent = Number.POSITIVE_INFINITY;
    for (const { 1: spaces = '', 2: line = '', index: offset } of text.matchAll(/^([ \t]*)(\S.*)$/gm)) {
      if (spaces.length > commentIndent) continue;
      commentIndent = line.startsWith('//') ? spaces.length : Number.POSITIVE_INFINITY;
      let code = '';
      for (; spaces.length <= (open.at(-1) ?? -1); open.pop()) code += '}';
      const [, item, list] = EACH.exec(line) ?? [];
      if (item) open.push(spaces.length);
      code += item ? `for (const ${item} of ${list}) {` : statementsOf(line);
      const isInScript = spaces.length > scriptIndent;
      if (!isInScript) scriptIndent = /^script\b.*\.$/.test(line) ? spaces.length : Number.POSITIVE_INFINITY;
      code += isInScript ? placedInScript(line) : placedAttributes(line);
      if (code) fragments.push({ offset, code });
    }
    return fragments.length > 0 ? [...fragments, { offset: text.length, code: '}'.repeat(open.length) }] : [];
  },
};

function placedInScript(line: string): string {
  return Array.from(line.matchAll(INTERPOLATION), ({ 1: value = '', index }) =>
    placedOutput(value, placeAfter(`<script>${line.slice(0, index)}`)),
  ).join('');
}

function placedAttributes(line: string): string {
  const [, tag = 'div', attributes = ''] = ELEMENT.exec(line) ?? [];
  return Array.from(attributes.matchAll(ATTRIBUTE), ([, name, written = '']) => {
    // Old versions fill `#{…}` in any string.
    const value = written.replace(
      /^(["'])(.*#\{.*)\1$/,
      (_all, _quote, inner: string) => `\`${inner.replaceAll('#{', '${')}\``,
    );
    const [fixed, ...starts] = FIXED_START.exec(value) ?? [];
    if (fixed === value) return '';
    return placedOutput(value, placeAfter(`<${tag} ${name}="${starts.join('').replaceAll('"', "'")}`));
  }).join('');
}

function statementsOf(line: string): string {
  if (/^(\/\/|if\b|else\b|unless\b|while\b)/.test(line)) return '';
  const included = /^(?:include|extends)\s+(\S+)/.exec(line)?.[1];
  if (included) return `__include(${JSON.stringify(included)});`;
  const declaration = /^-\s*((?:var|let|const)\s+\w+\s*=.*[^,{[(])$/.exec(line)?.[1];
  if (declaration) return `${declaration};`;
  const statement = /^-\s*((?!(?:if|else|for|while|switch|function)\b)[\w$].*[)\]'"`\w]);?$/.exec(line)?.[1];
  if (statement && statement.split('(').length === statement.split(')').length) return `${statement};`;
  const whole = RAW_LINE.exec(line)?.[1];
  const values = whole === undefined ? [...line.matchAll(RAW_INLINE)].map((match) => match[1] ?? match[2]) : [whole];
  return values.map((value) => `__raw_output(${value});`).join(' ');
}
