import type { FunctionHeader } from '../../ir/builder.js';
import type { Expr, Parameter, Position } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import { lastName } from '../../ir/walk.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { effectsOf, isBoundTask } from './decorators.js';
import { lowerExpr } from './expressions.js';
import { type Scope, someInScope, writeName } from './scope.js';
import { lowerBlock } from './statements.js';
import { annotationOf, lowerType, lowerTypeExtras } from './types.js';

export interface Decorator {
  value: Expr;
  /** Of its `@`, where no call can start. */
  at: Position;
}

export function lowerDecorators(node: SyntaxNode, scope: Scope): Decorator[] {
  return node.filter('decorator').map((decorator) => ({
    value: lowerExpr(decorator.children[0], scope),
    at: scope.builder.at(decorator),
  }));
}

/** The one nearest to the definition is applied first. */
export function applyDecorators(decorators: Decorator[], target: Expr): Expr {
  return decorators.reduceRight((value, decorator) => make.decorate(decorator.value, value, decorator.at), target);
}

/** `bound` says that the first parameter is the instance or the class. */
export function lowerFunction(
  node: SyntaxNode,
  decorators: Decorator[],
  around: Scope,
  given: Partial<FunctionHeader> & { bound?: boolean },
): number {
  const { builder } = around;
  const { bound, ...extra } = given;
  const body = node.child('body');
  const parameters = (node.child('parameters')?.children ?? []).filter((each) => !each.type.endsWith('_separator'));
  const takesReceiver = bound || decorators.some(({ value }) => isBoundTask(value));
  const receiver =
    takesReceiver && parameters[0] && !splatOf(parameters[0]) ? parameterName(parameters.shift()) : undefined;
  const managesContext =
    decorators.some(({ value }) => /^(async)?contextmanager$/.test(lastName(value))) || lendsResource(body);
  const awaitsByYield = decorators.some(({ value }) => /^(coroutine|inlineCallbacks)$/.test(lastName(value)));
  const yields = !managesContext && !awaitsByYield && someInScope(body, (child) => child.type === 'yield');

  const header: FunctionHeader = { name: node.child('name')?.text ?? '', ...extra };
  if (decorators.length > 0) header.annotations = decorators.map(({ value, at }) => annotationOf(value, at));

  if (yields) header.generator = true;
  else if (!managesContext) header.returnType = lowerType(node.child('return_type'), around);
  if (header.owner === undefined) header.lexicalThis = true;
  // The code after a context manager's `yield` runs when the block has ended.
  if (node.has('async') || managesContext) header.async = true;
  const isNested = header.owner === undefined && !builder.atTopLevel;
  const defaults = parameters.map((parameter) => lowerDefault(parameter, body, isNested, around));

  const inherited = header.owner === undefined ? around.receiver : undefined;
  const shadowed = parameters.some((parameter) => parameterName(parameter) === inherited);
  const scope: Scope = { builder, receiver: receiver ?? (shadowed ? undefined : inherited), outer: new Set() };
  Object.assign(scope, effectsOf(decorators.map(({ value }) => value)));
  if (managesContext) scope.yieldsInto = builder.freshName();

  return builder.function(node, header, () => {
    const at = builder.at(node);
    for (const [position, parameter] of parameters.entries()) lowerParameter(parameter, defaults[position], around);
    // A method that rebinds its receiver, or holds a class with receivers of its own, keeps it in a variable.
    if (
      receiver &&
      someInScope(
        body,
        (child) =>
          child.type === 'class_definition' || (child.child('left')?.text === receiver && child.type === 'assignment'),
      )
    ) {
      builder.evaluate(builder.initialise(receiver, make.THIS, at), at);
      scope.receiver = undefined;
    }
    for (const parameter of builder.current.parameters) callDependency(parameter, at, scope);
    if (node.type === 'lambda') builder.emit({ kind: 'return', value: lowerExpr(body, scope), at });
    else lowerBlock(body, scope);
    if (scope.yieldsInto) builder.emit({ kind: 'return', value: builder.name(scope.yieldsInto), at });
  });
}

export function lowerLambda(node: SyntaxNode, scope: Scope): Expr {
  return { kind: 'function', index: lowerFunction(node, [], scope, {}) };
}

/** A default is evaluated once, where the function is defined. Nothing means that it may as well be at each call. */
function lowerDefault(
  parameter: SyntaxNode,
  body: SyntaxNode | undefined,
  isNested: boolean,
  around: Scope,
): Expr | undefined {
  const { builder } = around;
  const node = parameter.child('value');
  if (!node) return undefined;
  const at = builder.at(node);
  if (node.type === 'identifier' && isNested) {
    const name = `default${builder.freshName()}`;
    builder.evaluate(
      { kind: 'assign', target: builder.name(name), value: lowerExpr(node, around), at, declare: true },
      at,
    );
    return builder.name(name);
  }
  const name = parameterName(parameter);
  const changes = (child: SyntaxNode): boolean =>
    child.type === 'attribute'
      ? child.child('object')?.text === name &&
        /^(append|add|extend|insert|update|setdefault)$/.test(child.child('attribute')?.text ?? '')
      : child.child('left')?.child('value')?.text === name;
  const isChanged = /^(list|dictionary)$/.test(node.type) && someInScope(body, changes);
  return isChanged ? make.conditional(make.unknown(), lowerExpr(node, around), make.unknown()) : undefined;
}

function lowerParameter(node: SyntaxNode, fixed: Expr | undefined, around: Scope): void {
  const { builder } = around;
  const hint = node.child('type');
  const fallback = fixed ?? (node.child('value') && lowerExpr(node.child('value'), around));
  const extras = lowerTypeExtras(hint, around);
  const splat = splatOf(node);
  builder.parameter({
    name: parameterName(node),
    type: splat ? undefined : lowerType(hint, around),
    // `Annotated[T, Depends(f)]` says the same as the default `Depends(f)`.
    default: extras.find((extra) => extra.kind === 'call' && /^(Depends|Security)$/.test(lastName(extra))) ?? fallback,
    rest: splat && (splat.type === 'list_splat_pattern' ? 'items' : 'fields'),
    annotations: extras.length > 0 ? extras.map((extra) => annotationOf(extra, builder.at(node))) : undefined,
  });
}

function splatOf(parameter: SyntaxNode): SyntaxNode | undefined {
  const pattern = parameter.type === 'typed_parameter' ? parameter.children[0] : parameter;
  return pattern?.type.endsWith('splat_pattern') ? pattern : undefined;
}

function parameterName(parameter: SyntaxNode | undefined): string {
  if (!parameter) return '';
  return parameter.children.length === 0 ? parameter.text : parameterName(parameter.children[0]);
}

/** One `yield`, straight inside a `with` or a `try … finally`: a dependency that opens something and closes it later. */
function lendsResource(body: SyntaxNode | undefined): boolean {
  const last = body?.children.at(-1);
  const closes = last?.type === 'with_statement' || last?.find('finally_clause') !== undefined;
  const yields = last
    ?.child('body')
    ?.children.filter((child) => child.children[0]?.type === 'yield' && !child.children[0].has('from'));
  return closes && yields?.length === 1 && body?.text.match(/\byield\b/g)?.length === 1;
}

/** A parameter whose default is `Depends(f)` may hold what `f` gives. */
function callDependency({ name, default: fallback }: Parameter, at: Position, scope: Scope): void {
  if (fallback?.kind !== 'call' || !/^(Depends|Security)$/.test(lastName(fallback))) return;
  const provider = fallback.args[0]?.value;
  if (provider?.kind !== 'name' && provider?.kind !== 'member') return;
  const given: Expr = {
    kind: 'call',
    callee: provider,
    args: [{ value: make.unknown(), spread: 'fields' }],
    at: fallback.at,
    awaited: true,
  };
  scope.builder.evaluate(
    writeName(name, make.conditional(make.unknown(), given, scope.builder.name(name)), at, scope),
    at,
  );
}
