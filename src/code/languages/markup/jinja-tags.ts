// The statements of Jinja, Django, Nunjucks, Twig and Tornado templates.
import { MAX_SYNTAX_DEPTH } from '../../syntax/limits.js';
import { ExpressionReader } from './jinja-expressions.js';
import { UNDECIDABLE } from './jinja-filters.js';

interface OpenBlock {
  tag: string;
  /** The JavaScript that ends it. */
  closer: string;
  escapes?: boolean;
}

/** Blocks that change nothing, but that Tornado's bare `end` may close. */
const PLAIN_BLOCKS = new Set(['block', 'apply', 'try', 'while']);

/** The variable through which a template hands its macros to the one that imports it. */
const MACROS = 'imported_macros';

export class TagTranslator {
  private readonly open: OpenBlock[] = [];
  private readonly escaping: boolean[] = [];

  /** What the nearest `autoescape` block says. Nothing outside one. */
  get escapes(): boolean | undefined {
    return this.escaping.at(-1);
  }

  translate(source: string): string {
    const reader = new ExpressionReader(source);
    const tag = reader.next();
    if (tag.startsWith('end')) return this.close(tag.slice('end'.length));
    switch (tag) {
      case 'if':
        return this.begin({ tag, closer: '}' }, `if (${UNDECIDABLE}) {`);
      case 'elif':
      case 'elseif':
      case 'else':
      case 'empty':
        return this.alternative(tag);
      case 'for':
        return this.loop(reader);
      case 'set':
        return assignment(reader);
      case 'with':
        return this.begin({ tag, closer: '}}' }, bindings(reader));
      case 'macro':
        return this.macro(reader);
      case 'autoescape':
        return this.begin({ tag, closer: '', escapes: !/^(false|off|none)$/i.test(reader.peek()) }, '');
      case 'filter':
        return this.begin({ tag, closer: '', escapes: /escape|^e$/.test(reader.peek()) || undefined }, '');
      case 'include':
      case 'extends':
      case 'embed':
        return inclusion(reader);
      case 'import':
      case 'from':
        return importing(reader);
      case 'raw': {
        const value = reader.expression();
        return value ? `__raw_output(${value});` : '';
      }
      default:
        return PLAIN_BLOCKS.has(tag) ? this.begin({ tag, closer: '' }, '') : '';
    }
  }

  /** Ends the blocks that the template left open. */
  finish(): string {
    return this.closeFrom(0);
  }

  private begin(block: OpenBlock, code: string): string {
    if (this.open.length >= MAX_SYNTAX_DEPTH) return '';
    this.open.push(block);
    if (block.escapes !== undefined) this.escaping.push(block.escapes);
    return code;
  }

  private close(tag: string): string {
    const position = this.open.findLastIndex((block) => tag === '' || block.tag === tag);
    return position < 0 ? '' : this.closeFrom(position);
  }

  private closeFrom(position: number): string {
    const closed = this.open.splice(position).reverse();
    for (const block of closed) if (block.escapes !== undefined) this.escaping.pop();
    return closed.map((block) => block.closer).join('');
  }

  private alternative(tag: string): string {
    const innermost = this.open.at(-1)?.tag;
    if (innermost === 'for' && !tag.endsWith('if')) return '} {';
    return innermost === 'if' ? `} if (${UNDECIDABLE}) {` : '';
  }

  private loop(reader: ExpressionReader): string {
    const names = reader.names();
    const over = reader.take('in') ? reader.expression(true) : undefined;
    const target = names.length === 1 ? names[0] : `[${names.join(', ')}]`;
    // Nunjucks and Twig unpack a map with no call of `items`.
    const pairs =
      names.length === 2 && /^[\w.]+$/.test(over ?? '') ? `(${UNDECIDABLE} ? ${over} : Object.entries(${over}))` : over;
    return this.begin({ tag: 'for', closer: '}' }, over ? `for (const ${target} of ${pairs}) {` : '{');
  }

  private macro(reader: ExpressionReader): string {
    const [name = '$macro'] = reader.names();
    const parameters: string[] = [];
    reader.take('(');
    do {
      parameters.push(...reader.names());
    } while (reader.take('=') && reader.expression() && reader.take(','));
    return this.begin(
      { tag: 'macro', closer: `} ${MACROS}.${name} = ${name};` },
      `function ${name}(${parameters.join(', ')}) {`,
    );
  }
}

function assignment(reader: ExpressionReader): string {
  const names = reader.names();
  const value = reader.take('=') ? reader.expression() : undefined;
  if (!value || names.length === 0) return '';
  return names.length === 1 ? `${names[0]} = ${value};` : `[${names.join(', ')}] = ${value};`;
}

/** `with a=b c=d`, or Django's older `with b as a`. */
function bindings(reader: ExpressionReader): string {
  const pairs = reader.assignments();
  const value = pairs.length === 0 ? reader.expression() : undefined;
  if (value && reader.take('as')) pairs.push([reader.names()[0] ?? '_', value]);
  // The values are read before the names exist, since `with user=user.profile` is common.
  return `{ const $given = [${pairs.map(([, given]) => given).join(', ')}]; { const [${pairs.map(([name]) => name).join(', ')}] = $given;`;
}

/** `import "file" as name`, or `from "file" import a, b as c`. */
function importing(reader: ExpressionReader): string {
  const file = reader.expression();
  if (!file) return '';
  const names = reader.take('as') ? reader.names().map((name) => `${name} = $macros;`) : [];
  for (let more = reader.take('import'); more; more = reader.take(',')) {
    const macro = reader.name();
    const alias = reader.take('as') ? reader.name() : macro;
    if (macro && alias) names.push(`${alias} = $macros.${macro};`);
  }
  return `{ const $macros = {}; __include(${file}, { ${MACROS}: $macros }); ${names.join(' ')} }`;
}

function inclusion(reader: ExpressionReader): string {
  const name = reader.expression();
  if (!name) return '';
  if (!reader.take('with')) return `__include(${name});`;
  const pairs = reader.assignments().map(([variable, value]) => `${variable.replace(/^\$/, '')}: ${value}`);
  return `__include(${name}, ${reader.peek() === '{' ? (reader.expression() ?? '{}') : `{${pairs.join(', ')}}`});`;
}
