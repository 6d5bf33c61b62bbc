// Modules, imports, types and functions.

import type { Builder, FunctionHeader } from '../../ir/builder.js';
import type { Annotation, ClassIR, Expr } from '../../ir/ir.js';
import { call, conditional, constant, index, list, symbol, typed, unknown } from '../../ir/make.js';
import { emitAs } from '../../ir/tail.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lower } from './expressions.js';
import { ROUTE_ATTRIBUTE } from './frameworks/actix.js';
import { macroArguments } from './macros.js';
import { Names } from './names.js';
import {
  absolute,
  type Context,
  innerType,
  isProjectPath,
  lowerPath,
  lowerType,
  moduleOfFile,
  segmentsOf,
  THIS_FILE,
} from './paths.js';
import { bindPattern } from './patterns.js';

const VERBS = /^(get|post|put|patch|delete|head|options|route)$/;

interface Item {
  node: SyntaxNode;
  attributes: SyntaxNode[];
}

export function lowerFile(root: SyntaxNode, builder: Builder): void {
  const module = moduleOfFile(builder.path);
  builder.define(THIS_FILE, { kind: 'import', specifier: THIS_FILE }, module);
  lowerItems({ builder, module, names: new Names(), usesRocket: root.source.includes('rocket') }, root.children);
}

export function isItem({ type }: SyntaxNode): boolean {
  return type.endsWith('_item') || /^(use_declaration|macro_definition|extern_crate_declaration)$/.test(type);
}

export function isConditional({ text }: SyntaxNode): boolean {
  return /^(?:#\[)?cfg\(/.test(text);
}

/** Each item with the attributes above it. Tests are left out. */
function itemsOf(nodes: readonly SyntaxNode[]): Item[] {
  const items: Item[] = [];
  let attributes: SyntaxNode[] = [];
  for (const node of nodes) {
    if (node.type === 'attribute_item') attributes.push(...node.children);
    else {
      if (!attributes.some(({ text }) => /^(cfg\(test\)|(\w+::)*test\b)/.test(text))) items.push({ node, attributes });
      attributes = [];
    }
  }
  return items;
}

/** Adds the items' names to `context.names`, then lowers them. */
export function lowerItems(context: Context, nodes: readonly SyntaxNode[]): void {
  const items = itemsOf(nodes);
  for (const { node } of items) {
    const name = node.type === 'macro_definition' ? undefined : node.child('name')?.text;
    if (name && node.type !== 'extern_crate_declaration') context.names.set(name, [...context.module.split('.'), name]);
  }
  for (const { node } of items) {
    if (node.type === 'use_declaration')
      lowerUse(context, node.child('argument'), [], node.find('visibility_modifier') !== undefined);
  }
  for (const item of items) lowerItem(context, item);
}

function define({ builder, module }: Context, name: string, value: Expr, isGlobal = true): void {
  const global = `${module}.${name}`;
  builder.define(module === moduleOfFile(builder.path) ? name : global, value, isGlobal ? global : undefined);
}

function lowerUse(context: Context, node: SyntaxNode | undefined, prefix: string[], isPublic: boolean): void {
  const { builder } = context;
  if (!node) return;
  if (node.type === 'use_list') for (const child of node.children) lowerUse(context, child, prefix, isPublic);
  else if (node.type === 'scoped_use_list')
    lowerUse(context, node.child('list'), [...prefix, ...segmentsOf(node.child('path'))], isPublic);
  else if (node.type === 'use_wildcard')
    builder.file.opens.push(symbol(absolute(context, [...prefix, ...segmentsOf(node.children[0])]).join('.')));
  else {
    const own = segmentsOf(node.type === 'use_as_clause' ? node.child('path') : node);
    const path = [...prefix, ...(own.join() === 'self' && prefix.length > 0 ? [] : own)];
    const name = node.child('alias')?.text ?? path.at(-1) ?? '';
    const [crate = ''] = path;
    if (!isProjectPath(context, path)) builder.noteImport(crate);
    if (path.length === 1 && name === crate) return;
    define(context, name, lowerPath(context, path, node), isPublic);
    // A handler may share its name with an imported attribute, such as `delete`.
    if (context.names.get(name)?.join('.') !== `${context.module}.${name}` || !VERBS.test(name))
      context.names.set(name, absolute(context, path));
  }
}

function lowerItem(context: Context, item: Item): void {
  const { builder } = context;
  const { node } = item;
  const name = node.child('name')?.text ?? '';
  const body = node.child('body');
  switch (node.type) {
    case 'mod_item':
      if (body)
        lowerItems({ ...context, module: `${context.module}.${name}`, names: new Names(context.names) }, body.children);
      return;
    case 'function_item': {
      const made: Expr = { kind: 'function', index: lowerFunction(context, item, {}) };
      // Another build may have another function of this name.
      define(context, name, item.attributes.some(isConditional) ? conditional(unknown(), made, unknown()) : made);
      return;
    }
    case 'const_item':
    case 'static_item': {
      const first = lower(context, node.child('value'));
      // Any request may change what such a type holds, through any reference to it.
      const isChangeable = /\b(?:Mutex|RwLock|\w*Cell|Atomic\w+|OnceLock|DashMap)\b/.test(
        node.child('type')?.text ?? '',
      );
      const value = isChangeable ? conditional(unknown(), first, unknown()) : first;
      define(context, name, typed(lowerType(context, node.child('type')), value));
      return;
    }
    case 'type_item': {
      const type = lowerType(context, node.child('type'));
      if (type) define(context, name, type);
      return;
    }
    case 'struct_item':
    case 'enum_item':
    case 'trait_item': {
      const header = {
        name,
        at: builder.at(node),
        bases: [],
        record: true as const,
        abstract: node.type === 'trait_item' || undefined,
      };
      const made = builder.class(header, (made, owner) => lowerMembers(withSelf(context, [name]), body, made, owner));
      define(context, name, { kind: 'class', index: made });
      return;
    }
    case 'impl_item':
      lowerImplementation(context, node);
      return;
    case 'ERROR':
      lowerItems(context, node.children.filter(isItem));
  }
}

function withSelf(context: Context, type: string[]): Context {
  return { ...context, names: new Names(context.names).set('Self', absolute(context, type)) };
}

/** An `impl` block is one more part of its type's class. */
function lowerImplementation(context: Context, node: SyntaxNode): void {
  const { builder } = context;
  const type = segmentsOf(node.child('type'));
  const trait = segmentsOf(node.child('trait'));
  const bases = trait.length > 0 && isProjectPath(context, trait) ? [lowerPath(context, trait, node)] : [];
  const header = { name: type.at(-1) ?? '', at: builder.at(node), bases };
  const made = builder.class(header, (made, owner) =>
    lowerMembers(withSelf(context, type), node.child('body'), made, owner),
  );
  const global = isProjectPath(context, type) ? absolute(context, type).join('.') : undefined;
  builder.define(builder.freshName(), { kind: 'class', index: made }, global);
}

function lowerMembers(context: Context, body: SyntaxNode | undefined, made: ClassIR, owner: number): void {
  for (const item of itemsOf(body?.children ?? [])) {
    const { node } = item;
    const at = context.builder.at(node);
    const name = node.child('name')?.text ?? String(made.fields.length);
    if (node.type.startsWith('function_') && node.type.endsWith('_item')) {
      const hasSelf = node
        .child('parameters')
        ?.children.some((first) => first.type === 'self_parameter' || first.child('pattern')?.type === 'self');
      made.methods.push(
        lowerFunction(context, item, hasSelf ? { owner, explicitThis: true } : { owner, static: true }),
      );
    } else if (node.type === 'const_item')
      made.fields.push({ name, value: lower(context, node.child('value')), static: true, at });
    else if (node.type === 'field_declaration')
      made.fields.push({ name, type: lowerType(context, node.child('type')), at });
    else if (node.field === 'type') made.fields.push({ name, type: lowerType(context, node), at });
  }
}

function lowerFunction(context: Context, { node, attributes }: Item, placement: Partial<FunctionHeader>): number {
  const { builder } = context;
  const annotations = attributes.flatMap((attribute) => lowerAttribute(context, attribute));
  const header: FunctionHeader = {
    ...placement,
    name: node.child('name')?.text ?? '',
    returnType: lowerType(context, node.child('return_type')),
    abstract: node.child('body') ? undefined : true,
    exported: node.find('visibility_modifier')?.text === 'pub' || undefined,
    annotations,
  };
  const made = builder.function(node, header, () => lowerSignatureAndBody(context, node));
  const route = annotations.find(({ target }) => target.kind === 'symbol' && /^actix_web\./.test(target.name));
  if (route && builder.atTopLevel)
    builder.evaluate(call(symbol(ROUTE_ATTRIBUTE), [{ kind: 'function', index: made }], route.at), route.at);
  return made;
}

function lowerAttribute(context: Context, attribute: SyntaxNode): Annotation[] {
  const path = absolute(context, segmentsOf(attribute.children[0]));
  const name = path.at(-1) ?? '';
  if (/^(doc|allow|cfg|cfg_attr|inline|must_use|instrument|debug_handler|path|main|routes)$/.test(name)) return [];
  const isVerb = VERBS.test(name);
  const isActix =
    isVerb &&
    (path.length === 1 || isProjectPath(context, [name]) ? !context.usesRocket : path[0]?.startsWith('actix'));
  const args = isActix ? macroArguments(context, attribute.child('arguments')) : [];
  return [{ target: symbol(isActix ? `actix_web.${name}` : path.join('.')), args, at: context.builder.at(attribute) }];
}

/** Of a function or a closure. */
export function lowerSignatureAndBody(context: Context, node: SyntaxNode): void {
  const { builder } = context;
  for (const parameter of node.child('parameters')?.children ?? []) {
    const pattern = parameter.type === 'parameter' ? parameter.child('pattern') : parameter;
    if (/^(self_parameter|attribute_item)$/.test(parameter.type) || pattern?.type === 'self') continue;
    const at = builder.at(parameter);
    const written = parameter.type === 'parameter' ? parameter.child('type') : undefined;
    const inner = innerType(written);
    const isPlain = pattern?.type === 'identifier' && inner?.type !== 'tuple_type';
    const name = isPlain
      ? pattern.text
      : `${/[a-z_]\w*(?=\W*$)/.exec(pattern?.text.slice(-80) ?? '')?.[0] ?? ''}${builder.freshName()}`;
    // The type as written tells a framework what the parameter holds.
    const annotations = written && [{ target: symbol(outerName(written)), args: [], at }];
    builder.parameter({ name, type: lowerType(context, written), annotations });
    if (isPlain) continue;
    const whole = builder.name(name);
    const items = inner?.type === 'tuple_type' ? inner.children : undefined;
    const value = items
      ? list(items.map((type, position) => typed(lowerType(context, type), index(whole, constant(position), at))))
      : whole;
    bindPattern(context, pattern, builder.temporary(value, at));
  }
  emitAs(builder, 'return', lower(context, node.child('body')), builder.at(node.child('body') ?? node));
}

function outerName(type: SyntaxNode): string {
  const name = /^(generic_type|(scoped_)?type_identifier)$/.test(type.type) ? (segmentsOf(type).at(-1) ?? '') : '';
  const inner = type.child('type_arguments')?.children[0];
  return inner && /^(Option|Result|Valid|WithRejection)$/.test(name) ? outerName(inner) : name;
}
