import { MAX_SYNTAX_DEPTH } from '../../syntax/limits.js';
import type { Dialect, Fragment } from './dialect.js';
import { Places, placedOutput } from './places.js';
import { apartFromGlobals } from './script-globals.js';

const TAG = /\{\{~?([{&#/>!])?([^{}]*)\}?~?\}\}/g;
const PATH = /^(?:\.\.\/)*(?:@root\.)?[A-Za-z_$][\w$]*(?:[./][\w$]+)*$/;

/** Handlebars and Mustache: `{{ }}` escapes; `{{{ }}}` and `{{& }}` do not. */
export const handlebars: Dialect = {
  applies: (path, text) =>
    /\.(hbs|handlebars|mustache)$/i.test(path) || (/\.html?$/i.test(path) && /\{\{\{\s*\w/.test(text)),
  fragments(text, path) {
    const fragments: Fragment[] = [];
    /** For each open block, the variable that is its context, if it changes the context. */
    const blocks: (string | undefined)[] = [];
    const expressionOf = (written: string): string => {
      const context = blocks.findLast(Boolean);
      if (written === 'this' || written === '.') return context ?? 'locals';
      if (!PATH.test(written)) return '0';
      const path = written
        .replace(/^(\.\.\/)+|^@root\./, '')
        .replaceAll('/', '.')
        .replace(/\.(\d+)/g, '[$1]');
      if (path.startsWith('this.')) return `${context ?? 'locals'}${path.slice('this'.length)}`;
      if (blocks.includes(path.split('.')[0])) return path;
      return context && path === written ? `${context}.${path}` : path.replace(/^\w+/, apartFromGlobals);
    };
    // In a `.html` file, Jinja's dialect reads the plain outputs.
    const places = /\.html?$/i.test(path) && !/\{\{[#>/]/.test(text) ? undefined : new Places(text);
    for (const { 0: whole, 1: marker, 2: body = '', index: offset } of text.matchAll(TAG)) {
      const [first = '', ...others] = body.replace(/~$/, '').trim().split(/\s+/);
      const writes = marker === '{' || marker === '&' || (!marker && first !== 'else');
      const end = offset + whole.length;
      const place = writes ? places?.output(offset, end) : void places?.skip(offset, end);
      if (!marker && place) {
        const value = others.length > 0 ? `__undecidable(${others.map(expressionOf)})` : expressionOf(first);
        fragments.push({ offset, code: placedOutput(value, place) });
      } else if (marker === '{' || marker === '&') {
        if (first !== 'body')
          fragments.push({
            offset,
            code: `__raw_output([${(others.length > 0 ? others : [first]).map(expressionOf)}]);`,
          });
      } else if (marker === '>') {
        fragments.push({
          offset,
          code: `__include(${JSON.stringify(first.replace(/["']/g, ''))}, ${blocks.findLast(Boolean) ?? '{}'});`,
        });
      } else if (marker === '#' && blocks.length < MAX_SYNTAX_DEPTH) {
        const changesContext = first === 'each' || first === 'with' || others.length === 0;
        const name = /as \|\s*(\w+)/.exec(body)?.[1] ?? `item${blocks.length}`;
        const value = expressionOf(others[0] ?? first);
        fragments.push({
          offset,
          code: !changesContext
            ? '{'
            : first === 'with'
              ? `{ const ${name} = ${value};`
              : `for (const ${name} of ${value}) {`,
        });
        blocks.push(changesContext ? name : undefined);
      } else if (marker === '/' && blocks.length > 0) {
        blocks.pop();
        fragments.push({ offset, code: '}' });
      }
    }
    const hasSink = fragments.some(({ code }) => code.startsWith('__'));
    return hasSink ? [...fragments, { offset: text.length, code: '}'.repeat(blocks.length) }] : [];
  },
};
