// Translates an expression of Jinja, Django, Nunjucks or Twig to JavaScript. Only the flow of values has to survive.
import { MAX_SYNTAX_DEPTH } from '../../syntax/limits.js';
import { applyFilters, type Filter, UNDECIDABLE } from './jinja-filters.js';
import { apartFromGlobals } from './script-globals.js';

const TOKEN =
  /"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|\d+(?:\.\d+)?|[\p{L}_][\p{L}\p{N}_]*|[=!<>]=|\*\*|\/\/|\?[?:]|\.\.|\S/gsu;
const NAME = /^[\p{L}_]/u;
const CONSTANTS = new Map([
  ['true', 'true'],
  ['false', 'false'],
  ['none', 'null'],
  ['null', 'null'],
]);
const RESERVED = new Set(
  `await break case catch class const continue debugger default delete do else enum export extends finally for function
  if import in instanceof let new return static super switch this throw try typeof undefined var void while with yield
  exports module require`.split(/\s+/),
);
/** Operators that give one of their operands, or text made of them. The others give a number or a truth value. */
const CARRYING = new Map([
  ['~', '+'],
  ['+', '+'],
  ['%', '+'],
  ['or', '||'],
  ['?:', '||'],
  ['??', '??'],
  ['and', '&&'],
]);
const COMPUTING = new Set(['-', '*', '/', '//', '**', '==', '!=', '<', '<=', '>', '>=', 'in', 'is', 'not', '..']);
const REQUEST_PARTS =
  /^(args|form|values|cookies|headers|json|data|url|full_path|query_string|referrer|view_args|GET|POST|COOKIES|META|query|query_params|path_params|get)$/;

/** What a form gives as markup is the developer's own text, or is escaped by the form. */
const FORM_MARKUP = /^(help_text|label_tag|as_(p|ul|div|table)|non_field_errors)$/;

/** These encode their arguments. */
const ADDRESS_BUILDERS = /^(request\.)?(url_for|url|path|static|asset|reverse_url|static_url)$/;

class Malformed extends Error {}

/** A long chain is not tested, since that would copy it at each link. */
function isNamed(code: string, names: RegExp): boolean {
  return code.length < 40 && names.test(code);
}

function variableName(name: string): string {
  return RESERVED.has(name) || name.startsWith('__') ? `$${name}` : apartFromGlobals(name);
}

/** Reads the inside of one tag, from left to right. */
export class ExpressionReader {
  private readonly tokens: string[];
  /** In Twig's `a|b ? c : d`, a colon is no filter's. */
  private readonly hasChoice: boolean;
  private position = 0;
  private depth = 0;

  constructor(source: string) {
    this.tokens = source.match(TOKEN) ?? [];
    this.hasChoice = this.tokens.includes('?');
  }

  get done(): boolean {
    return this.position >= this.tokens.length;
  }

  peek(ahead = 0): string {
    return this.tokens[this.position + ahead] ?? '';
  }

  next(): string {
    return this.tokens[this.position++] ?? '';
  }

  take(token: string): boolean {
    if (this.peek() !== token) return false;
    this.position++;
    return true;
  }

  name(): string | undefined {
    return NAME.test(this.peek()) ? variableName(this.next()) : undefined;
  }

  /** `a, b` or `(a, b)`. */
  names(): string[] {
    const names: string[] = [];
    this.take('(');
    while (NAME.test(this.peek()) && this.peek() !== 'in') {
      names.push(variableName(this.next()));
      if (!this.take(',')) break;
    }
    this.take(')');
    return names;
  }

  /** `a=1 b=2`, with or without commas, as names and values. */
  assignments(): [string, string][] {
    const pairs: [string, string][] = [];
    while (NAME.test(this.peek()) && this.peek(1) === '=') {
      const name = variableName(this.next());
      this.next();
      pairs.push([name, this.expression() ?? 'null']);
      this.take(',');
    }
    return pairs;
  }

  /** Nothing where the text is no expression. `beforeIf` stops at the `if` that filters a loop. */
  expression(beforeIf = false): string | undefined {
    try {
      return beforeIf ? this.operation() : this.choice();
    } catch (error) {
      if (error instanceof Malformed) return undefined;
      throw error;
    }
  }

  private choice(): string {
    return this.nested(() => this.alternatives());
  }

  private nested(read: () => string): string {
    if (++this.depth > MAX_SYNTAX_DEPTH) throw new Malformed();
    const value = read();
    this.depth--;
    return value;
  }

  private alternatives(): string {
    const value = this.operation();
    if (this.take('if')) {
      this.operation();
      return `(${UNDECIDABLE} ? ${value} : ${this.take('else') ? this.choice() : '""'})`;
    }
    if (!this.take('?')) return value;
    return `(${UNDECIDABLE} ? ${this.choice()} : ${this.take(':') ? this.choice() : '""'})`;
  }

  private operation(): string {
    let value = this.filtered();
    while (CARRYING.has(this.peek()) || COMPUTING.has(this.peek())) {
      const operator = this.next();
      if (operator === 'not') this.take('in');
      value = `(${value} ${CARRYING.get(operator) ?? '-'} ${this.filtered()})`;
    }
    return value;
  }

  private filtered(): string {
    let negated = false;
    while (this.take('not') || this.take('-')) negated = true;
    const value = this.path();
    const filters: Filter[] = [];
    while (this.take('|')) {
      const name = this.next();
      // Django writes a filter's one argument after a colon, with no space that a token would show.
      const djangoStyle = this.peek() === ':' && !this.hasChoice;
      filters.push({
        name,
        args: this.take('(') ? this.list(')') : djangoStyle && this.take(':') ? [this.path()] : [],
      });
    }
    return `${negated ? '!' : ''}${applyFilters(value, filters)}`;
  }

  private path(): string {
    let value = this.primary();
    for (;;) {
      if (this.take('[')) {
        const keys = this.list(']');
        if (keys.length === 1 && this.tokens[this.position - 2] !== ':') value += `[${keys[0]}]`;
      } else if (this.take('(')) {
        const call = `${value}(${this.list(')').join(', ')})`;
        value = isNamed(value, ADDRESS_BUILDERS) ? `__escape(${call})` : call;
      } else if (this.take('.')) {
        value = this.attribute(value, this.next());
      } else {
        return value;
      }
    }
  }

  private attribute(object: string, name: string): string {
    if (/^\d/.test(name)) return `${object}[${name.replace('.', '][')}]`;
    if (!NAME.test(name)) throw new Malformed();
    // Every page can read the request without being given it.
    if (isNamed(object, /^(app\.)?request$/) && REQUEST_PARTS.test(name)) return '__request_input()';
    if (FORM_MARKUP.test(name) && this.peek() !== '(') return `__escape(${object}.${name})`;
    if (name === 'get' && this.take('(')) return `${object}[${this.list(')')[0] ?? 0}]`;
    if (!/^(items|values|keys|all)$/.test(name)) return `${object}.${name}`;
    if (this.take('(')) this.list(')');
    return name === 'all' ? object : `Object.${name === 'items' ? 'entries' : name}(${object})`;
  }

  private primary(): string {
    const token = this.next();
    if (/^["']./s.test(token)) return JSON.stringify(token.slice(1, -1)).replace(/[\u2028\u2029]/g, ' ');
    if (/^\d/.test(token)) return String(Number(token));
    if (NAME.test(token)) return CONSTANTS.get(token.toLowerCase()) ?? variableName(token);
    if (token === '[') return `[${this.list(']').join(', ')}]`;
    if (token === '{') return this.dictionary();
    if (token !== '(') throw new Malformed();
    const items = this.list(')');
    return items.length === 1 ? `(${items[0]})` : `[${items.join(', ')}]`;
  }

  /** Arguments, items or slice bounds. A keyword argument keeps only its value. */
  private list(closer: string): string[] {
    const items: string[] = [];
    while (!this.take(closer)) {
      if (this.take(',') || this.take(':') || this.take('*') || this.take('**')) continue;
      if (this.peek(1) === '=') this.position += 2;
      items.push(this.choice());
    }
    return items;
  }

  private dictionary(): string {
    const entries: string[] = [];
    while (!this.take('}')) {
      const key = NAME.test(this.peek()) ? JSON.stringify(this.next()) : this.nested(() => this.operation());
      if (!this.take(':')) throw new Malformed();
      entries.push(`[${key}]: ${this.choice()}`);
      this.take(',');
    }
    return `({${entries.join(', ')}})`;
  }
}
