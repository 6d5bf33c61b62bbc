import type { Dialect, Fragment } from './dialect.js';
import { printedValues } from './expression-language.js';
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
    for (const { attributes } of scanTags(text)) {
      const directives = [...attributes].filter(([name]) => PREFIX.test(name));
      // A loop holds for its whole tag, wherever it is written.
      const offset = directives.find(([name]) => name.endsWith('utext'))?.[1].offset ?? directives[0]?.[1].offset ?? 0;
      directives.sort(([left], [right]) => Number(left.endsWith('utext')) - Number(right.endsWith('utext')));
      for (const [name, { value }] of directives) {
        const code = translateAttribute(name.replace(PREFIX, ''), value);
        if (code) fragments.push({ offset, code });
      }
    }
    for (const match of text.matchAll(UNESCAPED_INLINE)) {
      fragments.push({ offset: match.index, code: `__raw_output(${valuesOf(match[1] ?? '')});` });
    }
    return fragments;
  },
};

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
