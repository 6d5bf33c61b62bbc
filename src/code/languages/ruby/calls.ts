import { TEMPLATE_CALLS } from '../../ir/builder.js';
import type { Argument, CallExpr, Expr, Position } from '../../ir/ir.js';
import {
  binary,
  builtin,
  call,
  conditional,
  constant,
  list,
  member,
  NULL,
  not,
  symbol,
  THIS,
  typed,
} from '../../ir/make.js';
import { asExpression, EITHER, emitAs } from '../../ir/tail.js';
import { constantText } from '../../ir/walk.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { argumentNodes, BLOCK, type Context, constantPath, literalText } from './context.js';
import { assignTo, lower, lowerHash, pairValue } from './expressions.js';
import { frameworkCall } from './frameworks/controller-calls.js';

const KERNEL =
  /^(system|exec|spawn|eval|open|load|require|require_relative|sprintf|format|puts|print|p|rand|exit|abort|sleep|loop|Integer|Float|String|Array|URI|Pathname|BigDecimal)$/;
/** Methods whose block the engine's own operations take as their callback. */
const ITERATORS =
  /^(each(_\w+)?|(flat_|filter_)?map!?|collect|select!?|filter|find|detect|inject|reduce|find_each|then|yield_self|any\?|all\?)$/;
const OVER_PAIRS = /^(each|each_pair|(flat_|filter_)?map|collect|select|filter|find|detect|any\?|all\?)$/;
/** Queries that give records of the model that they start from. */
const FINDERS =
  /^(find(_by\w*|_or_\w+)?!?|(first|last|take|sole)!?|create!?|where|all|order|includes|joins|limit|unscoped)$/;
const FORM_BUILDER = /^@?(?:f{1,3}|(?:[a-z_]+_)?(?:f|form|fields|builder))$/;
const ENQUEUES = /^perform_(later|now|async|inline|in|at)$/;
/** Methods whose receiver is what matters. As functions they are recognised whatever its type. */
const ON_RECEIVER = new Map([
  ['html_safe', 'String.html_safe'],
  ['constantize', 'String.constantize'],
  ['safe_constantize', 'String.constantize'],
  ['shellescape', 'Shellwords.escape'],
  ['shelljoin', 'Shellwords.join'],
  ['to_json', 'Object.to_json'],
]);

/** A call, or a bare name that is no variable. */
export function lowerCall(context: Context, node: SyntaxNode): Expr {
  const { builder } = context;
  if (!breaks(node.child('block')?.child('body'))) return lowerPlainCall(context, node, undefined);
  return builder.sequence(() => {
    const at = builder.at(node);
    const blockExit = { label: builder.freshName(), result: builder.temporary(NULL, at) };
    const body = builder.collect(() =>
      builder.evaluate(builder.assign(blockExit.result, lowerPlainCall(context, node, blockExit), at), at),
    );
    builder.emit({ kind: 'labelled', label: blockExit.label, body, at });
    return blockExit.result;
  });
}

function breaks(node: SyntaxNode | undefined): boolean {
  return node?.type === 'break' || (node?.children.some((child) => child.field !== 'block' && breaks(child)) ?? false);
}

function lowerPlainCall(context: Context, node: SyntaxNode, blockExit: Context['blockExit']): Expr {
  const { builder } = context;
  const nameNode = node.type === 'call' ? node.child('method') : node;
  const name = nameNode?.text ?? 'call';
  const at = builder.at(nameNode ?? node);
  const receiverNode = node.child('receiver');
  const receiver = receiverNode && lower(context, receiverNode);
  const args = lowerArguments(context, argumentNodes(node), 'named');
  const block = node.child('block');
  if (block) {
    const overPairs = OVER_PAIRS.test(name) && receiverNode?.type !== 'array';
    const kind = name === 'lambda' ? 'lambda' : overPairs ? 'over pairs' : 'plain';
    args.push({ name: BLOCK, value: lowerBlock({ ...context, blockExit }, block, block.child('parameters'), kind) });
  }
  // Nokogiri takes its options as flags or from a block.
  if (block && /^(XML|parse)$/.test(name) && /\.(noent|dtdload)\b/.test(block.text))
    args.push({ name: 'options', value: constant('NOENT') });
  if (name === 'select' && isFormField(context, node)) return callWith(symbol('ActionView.select'), args, at);
  if (name === 'select' && !receiver && args.some((argument) => argument.name === 'from'))
    return callWith(symbol('Capybara.select'), args, at);
  if (name === 'from' && receiver && isChangeMatcher(receiverNode))
    return callWith(symbol('RSpec.from'), [{ value: receiver }, ...args], at);
  if (receiver && ITERATORS.test(name))
    for (const argument of args) if (argument.name === BLOCK) argument.name = undefined;
  if (nameNode?.type === 'super') return lowerSuper(context, node, args, at);
  if (!receiver) return bareCall(context, name, args, at);
  const made = methodCall(context, receiver, name, args, at);
  const model = FINDERS.test(name) ? rootConstant(receiverNode) : undefined;
  return typed(model && lower(context, model), made);
}

/** A form builder's `select` writes a menu. It shares only its name with the query. */
function isFormField({ builder }: Context, node: SyntaxNode): boolean {
  const [field] = argumentNodes(node);
  const receiver = node.child('receiver')?.text;
  if (!field || field.type === 'block_argument') return false;
  if (receiver === undefined) return builder.file.template === true;
  return FORM_BUILDER.test(receiver) && (builder.file.template === true || field.type === 'simple_symbol');
}

/** As in `expect { … }.to change(story, :read).from(false)`. */
function isChangeMatcher(node: SyntaxNode | undefined): boolean {
  if (node?.type !== 'call') return false;
  const receiver = node.child('receiver');
  return receiver ? isChangeMatcher(receiver) : /^change(_|$)/.test(node.child('method')?.text ?? '');
}

function rootConstant(node: SyntaxNode | undefined): SyntaxNode | undefined {
  let root = node;
  while (root?.type === 'call' && FINDERS.test(root.child('method')?.text ?? '')) root = root.child('receiver');
  return /^[A-Z]\w*[a-z]/.test(constantPath(root) ?? '') ? root : undefined;
}

export function callWith(callee: Expr, args: Argument[], at: Position): CallExpr {
  return { kind: 'call', callee, args, at };
}

function methodCall(context: Context, receiver: Expr, name: string, args: Argument[], at: Position): Expr {
  const [first, ...others] = args;
  const asFunction = ON_RECEIVER.get(name);
  if (asFunction) return call(symbol(asFunction), [receiver], at);
  if (name === 'new') return { ...callWith(receiver, args, at), mode: 'new' };
  if (name === 'class' && receiver === THIS && context.namespace) return symbol(context.namespace);
  if (name === 'blank?') return conditional(receiver, EITHER, constant(true));
  if (name === 'nil?')
    return context.builder.sequence(() => {
      const value = receiver.kind === 'name' ? receiver : context.builder.temporary(receiver, at);
      return conditional(value, constant(false), binary('==', value, NULL));
    });
  if (/^\w+=$/.test(name) && first)
    return context.builder.assign(member(receiver, name.slice(0, -1), at), first.value, at);
  const referenced = /^(public_)?method$/.test(name) && others.length === 0 && first && constantText(first.value);
  if (referenced) return methodObject(context, receiver, referenced, at);
  if (name === 'exclude?' && first) return not(builtin('contains', [receiver, first.value], at));
  if (name === 'presence_in' && first) return conditional(receiver, builtin('element', [first.value], at), NULL);
  if (/^(send|public_send|__send__|try!?)$/.test(name) && first && first.name === undefined) {
    const chosen = constantText(first.value);
    if (chosen)
      return receiver === THIS
        ? bareCall(context, chosen, others, at)
        : methodCall(context, receiver, chosen, others, at);
    // A socket's or a mailer's `send` is seldom reflection.
    const isMessage =
      name === 'send' && receiver.kind === 'name' && /sock|ws|client|conn|mail|channel/i.test(receiver.name);
    const reflection = symbol(isMessage ? 'Object.send_or_message' : 'Object.send');
    return callWith(reflection, [...args, { name: 'on', value: receiver }], at);
  }
  if (ENQUEUES.test(name)) {
    const job =
      receiver.kind === 'call' && receiver.callee.kind === 'member' && receiver.callee.name === 'set'
        ? receiver.callee.object
        : receiver;
    return callWith(
      member({ ...call(job, [], at), mode: 'new' }, 'perform', at),
      /_(in|at)$/.test(name) ? others : args,
      at,
    );
  }
  return callWith(member(receiver, name, at), args, at);
}

/** `method(:name)` is a function that calls that method. */
function methodObject(context: Context, receiver: Expr, name: string, at: Position): Expr {
  const isKernels = receiver === THIS && KERNEL.test(name) && !context.ownMethods.has(name);
  if (isKernels) return symbol(`Kernel.${name}`);
  return receiver === THIS && context.topMethods.has(name) && context.namespace
    ? member(symbol('main'), name, at)
    : member(receiver, name, at);
}

function bareCall(context: Context, name: string, args: Argument[], at: Position): Expr {
  const { builder } = context;
  const [first] = args;
  if (Object.hasOwn(TEMPLATE_CALLS, name)) return callWith(builder.name(name), args, at);
  if (context.topMethods.has(name) && context.namespace) return callWith(member(symbol('main'), name, at), args, at);
  if (!context.ownMethods.has(name)) {
    if (name === 'raise' || name === 'fail' || name === 'throw')
      return asExpression({ kind: 'throw', value: list(args.map(({ value }) => value)), at });
    if ((name === 'lambda' || name === 'proc') && first) return first.value;
    if (name === 'block_given?') return EITHER;
    if (KERNEL.test(name)) return callWith(symbol(`Kernel.${name}`), args, at);
    const special = frameworkCall(context, name, args, at);
    if (special) return special;
  }
  const onSelf = methodCall(context, THIS, name, args, at);
  // In a template, a bare name is a local that it was given, or else a helper.
  return builder.file.template && args.length === 0 ? conditional(EITHER, builder.name(name), onSelf) : onSelf;
}

function lowerSuper({ builder }: Context, node: SyntaxNode, args: Argument[], at: Position): Expr {
  let method = builder.current;
  while (method.lexicalThis) method = builder.file.functions[method.parent ?? 0] ?? method;
  const own = method.parameters.filter(({ name }) => name !== BLOCK);
  const passed = node.child('arguments')
    ? args
    : own.map(({ name, rest }) => ({ value: builder.name(name), spread: rest }));
  return callWith(
    method.role === 'constructor' ? { kind: 'super' } : member({ kind: 'super' }, method.name, at),
    passed,
    at,
  );
}

export function lowerArguments(context: Context, nodes: readonly SyntaxNode[], pairs: 'named' | 'as map'): Argument[] {
  const args: Argument[] = [];
  const unnamed: SyntaxNode[] = [];
  for (const node of nodes) {
    const [inner] = node.children;
    const name = node.type === 'pair' && pairs === 'named' ? literalText(node.child('key')) : undefined;
    if (name !== undefined) args.push({ name, value: pairValue(context, node) });
    else if (node.type === 'pair') unnamed.push(node);
    else if (node.type === 'splat_argument') args.push({ value: lower(context, inner), spread: 'items' });
    else if (node.type === 'hash_splat_argument') args.push({ value: lower(context, inner), spread: 'fields' });
    else if (node.type === 'block_argument') args.push({ name: BLOCK, value: blockArgument(context, inner) });
    else if (node.type !== 'heredoc_body') args.push({ value: lower(context, node) });
  }
  return unnamed.length > 0 ? [...args, { value: lowerHash(context, unnamed) }] : args;
}

/** `&:name` is a block that calls that method. */
function blockArgument(context: Context, node: SyntaxNode | undefined): Expr {
  const { builder } = context;
  if (node?.type !== 'simple_symbol') return node ? lower(context, node) : builder.name(BLOCK);
  const at = builder.at(node);
  const made = builder.function(node, { name: '', lexicalThis: true }, () => {
    builder.parameter({ name: '#item' });
    emitAs(builder, 'return', methodCall(context, builder.name('#item'), node.text.slice(1), [], at), at);
  });
  return { kind: 'function', index: made };
}

/**
 * Over pairs, two parameters are a hash's key and value, which the engine passes the other way round. A lambda has a name,
 * which makes it the function that a `return` inside it leaves.
 */
export function lowerBlock(
  outer: Context,
  block: SyntaxNode,
  parameters: SyntaxNode | undefined,
  kind: 'plain' | 'over pairs' | 'lambda',
): Expr {
  const { builder } = outer;
  const context: Context = { ...outer, within: 'block' };
  const made = builder.function(block, { name: kind === 'lambda' ? kind : '', lexicalThis: true }, () => {
    lowerParameters(context, parameters);
    const implicit = parameters ? undefined : /\b(_1|it)\b/.exec(block.text.slice(0, 200))?.[1];
    if (implicit) builder.parameter({ name: implicit });
    if (kind === 'over pairs' && builder.current.parameters.length === 2) builder.current.parameters.reverse();
    emitAs(builder, 'return', lower(context, block.child('body')), builder.at(block));
  });
  return { kind: 'function', index: made };
}

export function lowerParameters(context: Context, parameters: SyntaxNode | undefined): void {
  const { builder } = context;
  for (const node of parameters?.children ?? []) {
    const at = builder.at(node);
    const name = node.type === 'identifier' ? node.text : (node.child('name')?.text ?? builder.freshName());
    const fallback = node.child('value');
    if (node.field === 'locals') builder.declare(name);
    else if (node.type === 'block_parameter') builder.evaluate(builder.initialise(name, builder.name(BLOCK), at), at);
    else {
      const rest =
        node.type === 'splat_parameter' ? 'items' : node.type === 'hash_splat_parameter' ? 'fields' : undefined;
      builder.parameter({ name, rest, default: fallback && lower(context, fallback) });
      if (node.type === 'destructured_parameter') builder.evaluate(assignTo(context, node, builder.name(name), at), at);
    }
  }
}
