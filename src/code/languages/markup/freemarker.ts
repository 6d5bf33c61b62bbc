import type { Dialect, Fragment } from './dialect.js';
import { printedValues } from './expression-language.js';
import { Places, placedOutput } from './places.js';
import { apartFromGlobals } from './script-globals.js';

const TOKEN = /<#--|[<[](\/?)#([a-z]+)([^<>\]]{0,2000})|\$\{((?:[^{}]|\{[^{}]{0,500}\}){1,2000})\}/gi;
const ESCAPING = /\?\s*(html|xhtml|xml|esc)\b/;
/** These give a number, a truth or a date, or text that a URL could hold. */
const HARMLESS = /\?\s*(c|size|length|int|long|number|date|time|datetime|has_content|index|counter|url|url_path)\b/;
const FOR_SCRIPT = /\?\s*js(on)?_string\b/;
const MARKUP_FORMAT = /output_?format\s*=?\s*["'](x?html|xml)/i;

/** FreeMarker escapes only in `.ftlh` and `.ftlx` files, under an output format, or inside `<#escape>`. */
export const freemarker: Dialect = {
  applies: (path, text) =>
    /\.ftl[hx]?$/i.test(path) || (/\.html?$/i.test(path) && /<#(if|list|assign|include|import)\s/.test(text)),
  fragments(text, path) {
    // A generator of code or SQL writes no page.
    if (/\.(?!html?\.)\w+\.ftl$/i.test(path) || !/<\/?[a-z]/i.test(text)) return [];
    const fragments: Fragment[] = [];
    const escapes = [/\.ftl[hx]$/i.test(path) || MARKUP_FORMAT.test(/<#ftl[^>]*/.exec(text)?.[0] ?? '')];
    const places = new Places(text);
    TOKEN.lastIndex = 0;
    for (let found = TOKEN.exec(text); found; found = TOKEN.exec(text)) {
      const { 0: whole, 1: closing, 2: directive, 3: rest = '', 4: output, index: offset } = found;
      if (directive) places.skip(offset, TOKEN.lastIndex + 1);
      if (whole === '<#--') {
        const end = text.indexOf('-->', offset);
        TOKEN.lastIndex = end < 0 ? text.length : end;
      } else if (output !== undefined) {
        const isEscaped = ESCAPING.test(output) || (escapes.at(-1) && !/\?\s*no_?esc/i.test(output));
        const place = places.output(offset, TOKEN.lastIndex);
        if (HARMLESS.test(output)) continue;
        const value = FOR_SCRIPT.test(output) && isEscaped ? `__script_text(${valuesOf(output)})` : valuesOf(output);
        fragments.push({ offset, code: isEscaped ? placedOutput(value, place) : `__raw_output(${value});` });
      } else if (/^(escape|noescape|noautoesc|autoesc|outputformat)$/i.test(directive ?? '')) {
        if (!closing)
          escapes.push(/^autoesc$/i.test(directive ?? '') || ESCAPING.test(rest) || /["'](x?html|xml)/i.test(rest));
        else if (escapes.length > 1) escapes.pop();
      } else if (!closing) fragments.push({ offset, code: codeOf(directive ?? '', rest) });
    }
    return fragments.filter(({ code }) => code);
  },
};

function codeOf(directive: string, rest: string): string {
  if (directive === 'list') {
    const [list = '', names = ''] = rest.split(/\sas\s/);
    return (names.match(/[A-Za-z_]\w*/g) ?? [])
      .map((name) => `for (var ${apartFromGlobals(name)} of ${valuesOf(list)}) {}`)
      .join(' ');
  }
  const [, name, value = ''] = /^(assign|local|global)$/.test(directive)
    ? (/^\s*([A-Za-z_]\w*)\s*=([\s\S]*)/.exec(rest) ?? [])
    : [];
  if (name)
    return `var ${apartFromGlobals(name)} = ${ESCAPING.test(value) ? `__escape(${valuesOf(value)})` : valuesOf(value)};`;
  const included = directive === 'include' ? /["']([\w./-]+)["']/.exec(rest)?.[1] : undefined;
  return included ? `__include('${included}');` : '';
}

/** A built-in such as `?trim` passes its operand on, and `!` stands before a default. */
function valuesOf(expression: string): string {
  const inTexts = [...expression.matchAll(/\$\{([^{}]*)\}/g)].map(([, inner]) => `, ${inner}`).join('');
  return printedValues(
    (expression + inTexts).replace(/\?\?|\?\s*\w+/g, ' ').replace(/(?<=[\w)\]])\s*!(?!=)/g, ','),
    apartFromGlobals,
  );
}
