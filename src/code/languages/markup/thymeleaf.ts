import type { Dialect, Fragment } from './dialect.js';
import { printedValues } from './expression-language.js';
import { placeAfter, placedOutput } from './places.js';
import { apartFromGlobals } from './script-globals.js';
import { scanTags } from './tags.js';

const MARKER = /\s(data-th-|th:)[a-z]+\s*=|\[\(\$\{/;
const PREFIX = /^(th:|data-th-)/;
const EXPRESSION = /([$*])\{([^{}]*)\}/g;
const UNESCAPED_INLINE = /\[\((\$\{[^{}]*\})\)\]/g;
/** The result of `__${…}__` is parsed again, as an expression. */
const PREPROCESSED = /__(\$\{[^{}]*\})__/g;
const SELECTED = '__selected';

export const thymeleaf: Dialect = {
  applies: (path, text) => /\.html?$/i.test(path) && MARKER.test(text),
  fragments(text) {
    const fragments: Fragment[] = [];
    for (const { name: tag, attributes } of scanTags(text)) {
      const directives = [...attributes].filter(([name]) => PREFIX.test(name));
      // A loop holds for its whole tag, wherever it is written.
      const offset = directives.find(([name]) => name.endsWith('utext'))?.[1].offset ?? directives[0]?.[1].offset ?? 0;
      directives.sort(([left], [right]) => Number(left.endsWith('utext')) - Number(right.endsWith('utext')));
      for (const [name, { value }] of directives) {
        const plainName = name.replace(PREFIX, '');
        const code = translateAttribute(plainName, value);
        if (code) fragments.push({ offset, code });
        const placed = placedAttribute(tag, plainName, value);
        if (placed) fragments.push({ offset: Math.max(offset, attributes.get(name)?.offset ?? 0), code: placed });
      }
    }
    for (const match of text.matchAll(UNESCAPED_INLINE)) {
      fragments.push({ offset: match.index, code: `__raw_output(${valuesOf(match[1] ?? '')});` });
    }
    return fragments;
  },
};

/** `@{/path}` makes an address of the site's own. Other values have their fixed start in quotes or between bars. */
function placedAttribute(tag: string, name: string, value: string): string {
  const first = value.search(/[$*]\{/);
  if (first < 0) return '';
  const start = value.slice(0, first).replace(/^\s*(?:@\{)?[|']?|'\s*\+\s*$|\\/g, '');
  return placedOutput(valuesOf(value), placeAfter(`<${tag} ${name}="${start}`));
}

function translateAttribute(name: string, value: string): string {
  const evaluated = [...value.matchAll(PREPROCESSED)]
    .map((match) => `__evaluate(${valuesOf(match[1] ?? '')});`)
    .join(' ');
  switch (name) {
    case 'utext':
      return `${evaluated}__raw_output(${valuesOf(value)});`;
    case 'each': {
      const item = /^\s*([A-Za-z_]\w*)/.exec(value)?.[1];
      return item ? `for (var ${apartFromGlobals(item)} of ${valuesOf(value)}) {}` : '';
    }
    case 'object':
      return `var ${SELECTED} = ${valuesOf(value)};`;
    case 'with':
      return [...value.matchAll(/\b([A-Za-z_]\w*)\s*=\s*(\$\{[^{}]*\})/g)]
        .map(([, variable = '', expression = '']) => `var ${apartFromGlobals(variable)} = ${valuesOf(expression)};`)
        .join(' ');
    case 'insert':
    case 'replace':
    case 'include': {
      const template = /^\s*(?:~\{\s*)?([\w/.-]+)/.exec(value)?.[1];
      return evaluated || (template && template !== 'this' ? `__include('${template}');` : '');
    }
    default:
      return evaluated;
  }
}

function valuesOf(attribute: string): string {
  // What stands before a `?` outside the braces is only a condition.
  const printed = attribute.replace(/^\s*[$*]\{[^{}]*\}[^?{}]{0,200}\?(?!:)/, '');
  const values = [...printed.matchAll(EXPRESSION)].map(([, kind, expression = '']) =>
    printedValues(kind === '*' ? `${SELECTED}.${expression.trim()}` : expression, apartFromGlobals),
  );
  return values.join(' + ') || '""';
}
