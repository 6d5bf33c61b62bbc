import type { Dialect, Fragment } from './dialect.js';
import { printedValues } from './expression-language.js';
import { Places, placedOutput } from './places.js';
import { apartFromGlobals } from './script-globals.js';
import { bracketedAt } from './text.js';

const TOKEN =
  /##[^\n]*|#\*|#\{?([a-z]+)\}?(?=[ \t]*\()|\\?\$!?(\{?)([A-Za-z]\w*(?:\.[A-Za-z]\w*(?:\([^()\n]{0,300}\))?)*)/gi;
const ESCAPER = /^esc\w*\.(\w+)\((.*)\)$/i;

/** Velocity escapes nothing by itself. */
export const velocity: Dialect = {
  applies: (path) => /\.(vm|vtl)$/i.test(path),
  fragments(text, path) {
    // A generator of code or SQL writes no page.
    const isPage = !/\.\w+\.(vm|vtl)$/i.test(path) && /<\/?[a-z]/i.test(text);
    if (!isPage && !/#\{?evaluate\b/.test(text)) return [];
    const fragments: Fragment[] = [];
    const places = new Places(text);
    TOKEN.lastIndex = 0;
    for (let found = TOKEN.exec(text); found; found = TOKEN.exec(text)) {
      const { 0: whole, 1: directive, 3: reference, index: offset } = found;
      if (whole === '#*') {
        const end = text.indexOf('*#', offset);
        TOKEN.lastIndex = end < 0 ? text.length : end;
      } else if (directive) {
        const inside = bracketedAt(text, TOKEN.lastIndex);
        TOKEN.lastIndex = inside?.end ?? TOKEN.lastIndex;
        places.skip(offset, TOKEN.lastIndex);
        fragments.push({ offset, code: codeOf(directive, inside?.code ?? '') });
      } else if (isPage && reference && !whole.startsWith('\\')) {
        const place = places.output(offset, TOKEN.lastIndex + (found[2] ? 1 : 0));
        const [, method, escaped] = ESCAPER.exec(reference) ?? [];
        if (escaped === undefined) fragments.push({ offset, code: `__raw_output(${valuesOf(`$${reference}`)});` });
        else if (/html|xml/i.test(method ?? ''))
          fragments.push({ offset, code: placedOutput(valuesOf(escaped), place) });
      }
    }
    return fragments.filter(({ code }) => code);
  },
};

function codeOf(directive: string, inside: string): string {
  const [, name, value = ''] = /^\s*\$!?\{?([A-Za-z]\w*)\}?\s*(?:=|in\s)([\s\S]*)/.exec(inside) ?? [];
  if (name && directive === 'set') return `var ${apartFromGlobals(name)} = ${valuesOf(value)};`;
  if (name && directive === 'foreach') return `for (var ${apartFromGlobals(name)} of ${valuesOf(value)}) {}`;
  if (directive === 'evaluate') return `__evaluate(${valuesOf(inside)});`;
  const included = directive === 'parse' ? /["']([\w./-]+)["']/.exec(inside)?.[1] : undefined;
  return included ? `__include('${included}');` : '';
}

/** Double quotes hold references too. */
function valuesOf(expression: string): string {
  const opened = expression.replace(
    /"([^"]*)"/g,
    (_all, inner: string) => `(${(inner.match(/\$!?\{?[A-Za-z][\w.]*/g) ?? []).join(' + ')})`,
  );
  return printedValues(
    opened.replace(/\$!?\{?|\}/g, '').replace(/\besc\w*\.(html|xml)\(/g, 'escape('),
    apartFromGlobals,
  );
}
