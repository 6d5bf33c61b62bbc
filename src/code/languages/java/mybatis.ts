// MyBatis pastes `${name}` into the text of a statement, and binds `#{name}` as a parameter.
import type { Builder } from '../../ir/builder.js';
import type { Expr, FunctionIR, Position } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import { constantText, lastName, walkExpr } from '../../ir/walk.js';
import { scanTags, type Tag } from '../markup/tags.js';
import { elementText, elementValues, findAnnotation } from './annotations.js';
import { addMethod, type ClassInProgress } from './generated.js';

const SUBSTITUTE = make.symbol('org.apache.ibatis.substitute');
const ROWS = make.symbol('org.apache.ibatis.rows');
const SUBSTITUTION = /\$\{\s*([\w.]{1,200})[^}$]{0,200}\}/g;
const STATEMENTS = ['select', 'insert', 'update', 'delete'];

/** Only the interface knows its parameters' names, so the mapper file asks it for them through this method. */
const lookupName = (statement: string): string => `${statement}#parameter`;

/** Any interface may be a mapper file's namespace, and nothing in its own file need say so. */
export function addMapperMembers(target: ClassInProgress, builder: Builder): void {
  const usesMyBatis = builder.file.imports.some((name) => /ibatis|mybatis/.test(name));
  for (const index of [...target.made.methods]) {
    const method = builder.file.functions[index] as FunctionIR;
    if (!method.abstract || method.parameters.length === 0) continue;
    const statement = findAnnotation(method, 'Select', 'Insert', 'Update', 'Delete');
    if (statement && usesMyBatis)
      implementAnnotated(method, builder.weighed(elementValues(statement, 'value')), statement.at);
    else {
      const parameters = [{ name: '#name' }, ...method.parameters];
      addMethod(target, { name: lookupName(method.name) }, parameters, builder, (at) =>
        parameterNamed(method, builder.name('#name'), at),
      );
    }
  }
}

function implementAnnotated(method: FunctionIR, parts: Expr[], at: Position): void {
  let text = '';
  for (const part of parts) {
    walkExpr(part, {
      expr(expr) {
        text += constantText(expr) ?? '';
      },
    });
  }
  const pasted = [...text.matchAll(SUBSTITUTION)].map(([, path = '']) =>
    readPath(path, (name) => parameterNamed(method, make.constant(name), at), at),
  );
  method.abstract = undefined;
  method.body = [{ kind: 'return', value: make.call(ROWS, [], at + 1), at }];
  if (pasted.length > 0) method.body.unshift({ kind: 'evaluate', value: make.call(SUBSTITUTE, pasted, at), at });
}

/** A lone parameter answers to any name if it is text, and otherwise offers its properties. */
function parameterNamed({ parameters }: FunctionIR, name: Expr, at: Position): Expr {
  const [first, second] = parameters;
  if (first && !second && !findAnnotation(first, 'Param')) {
    const value: Expr = { kind: 'name', name: first.name };
    const isWhole = !first.type || /^(String|List|Set|Collection)$/.test(lastName(first.type));
    return isWhole ? value : make.builtin('get_member', [value, name], at);
  }
  const entries = parameters.flatMap((parameter, index) => {
    const names = [
      elementText(findAnnotation(parameter, 'Param'), 'value') ?? parameter.name,
      `param${index + 1}`,
      `arg${index}`,
    ];
    return names.map((key) => ({ key: make.constant(key), value: { kind: 'name' as const, name: parameter.name } }));
  });
  return make.index({ kind: 'map', entries }, name, at);
}

function readPath(path: string, root: (name: string) => Expr, at: Position): Expr {
  const [first = '', ...properties] = path.split('.');
  return properties.reduce<Expr>((object, name) => make.member(object, name, at), root(first));
}

/** A mapper file becomes a class that implements its namespace's interface. */
export function lowerMapper(text: string, builder: Builder): void {
  if (!text.includes('<mapper')) return;
  const tags = scanTags(text);
  const mapper = tags.find((tag) => tag.name === 'mapper');
  const namespace = mapper?.attributes.get('namespace')?.value;
  if (!mapper || !namespace) return;
  const elements = topElements(tags);
  const header = {
    name: `${namespace.split('.').at(-1)}.xml`,
    at: builder.at(mapper),
    bases: [make.symbol(namespace)],
  };
  const index = builder.class(header, (made, owner) => {
    for (const [name, inside] of elements) {
      const [opening] = inside;
      if (!opening || !STATEMENTS.includes(opening.name)) continue;
      const span = { start: opening.start, end: inside.at(-1)?.end ?? opening.end };
      const body = (): void => lowerMappedStatement(name, { text, elements, builder }, builder.at(opening));
      made.methods.push(builder.function(span, { name, owner }, body));
    }
  });
  builder.define(header.name, { kind: 'class', index }, `${namespace}#xml`);
}

/** The tags of each statement and fragment, from its opening to its closing, by id. */
function topElements(tags: Tag[]): Map<string, Tag[]> {
  const elements = new Map<string, Tag[]>();
  let current: Tag[] | undefined;
  for (const tag of tags) {
    const isTop = tag.name === 'sql' || STATEMENTS.includes(tag.name);
    if (isTop && !tag.closing) {
      current = [];
      elements.set(tag.attributes.get('id')?.value ?? '', current);
    }
    current?.push(tag);
    if (isTop && tag.closing) current = undefined;
  }
  return elements;
}

/** `order` for the test `order == 'asc' or order == 'desc'`, and nothing for a test that lets other values through. */
function listedPath(test: string): string | undefined {
  const paths = test.split(/\sor\s|\|\|/).map((part) => /^([\w.]+)\s*==\s*'[\w .,]*'$/.exec(part.trim())?.[1]);
  return new Set(paths).size === 1 ? paths[0] : undefined;
}

interface MapperFile {
  text: string;
  elements: Map<string, Tag[]>;
  builder: Builder;
}

function lowerMappedStatement(id: string, { text, elements, builder }: MapperFile, start: Position): void {
  builder.parameter({ name: '#arguments', rest: 'items' });
  const locals = new Map<string, Expr>();
  const root = (name: string): Expr =>
    locals.get(name) ?? {
      kind: 'call',
      callee: make.member(make.THIS, lookupName(id), start),
      args: [{ value: make.constant(name) }, { value: builder.name('#arguments'), spread: 'items' }],
      at: start,
    };
  // A set grows while it is iterated, so each included fragment is visited once.
  const pending = new Set([id]);
  for (const element of pending) {
    const tags = elements.get(element) ?? [];
    // For each open condition, the path that it holds to a list of literals. A `<bind>` may set any name anew.
    const listed: (string | undefined)[] = [];
    const rebinds = tags.some((tag) => tag.name === 'bind');
    tags.forEach((tag, position) => {
      const attribute = (name: string): string => tag.attributes.get(name)?.value ?? '';
      if (tag.name === 'if' || tag.name === 'when') {
        if (tag.closing) listed.pop();
        else if (text[tag.end - 2] !== '/') listed.push(rebinds ? undefined : listedPath(attribute('test')));
      }
      if (tag.name === 'include') pending.add(attribute('refid'));
      if (tag.name === 'property') locals.set(attribute('name'), make.constant(attribute('value')));
      if (tag.name === 'foreach' && !tag.closing) {
        const item = make.builtin('element', [readPath(attribute('collection'), root, start)], start);
        locals.set(attribute('item'), builder.temporary(item, builder.at(tag)));
      }
      for (const match of text.slice(tag.end, tags[position + 1]?.start ?? tag.end).matchAll(SUBSTITUTION)) {
        const at = builder.at({ start: tag.end + match.index });
        const path = match[1] ?? '';
        const isListed =
          listed.includes(path) && match[0].slice(2, -1).trim() === path && !locals.has(path.split('.')[0] ?? '');
        builder.evaluate(make.call(SUBSTITUTE, [isListed ? make.constant(path) : readPath(path, root, at)], at), at);
      }
    });
  }
  builder.emit({ kind: 'return', value: make.call(ROWS, [], start + 1), at: start });
}
