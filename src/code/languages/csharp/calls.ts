import type { Builder } from '../../ir/builder.js';
import type { Argument, CallExpr, Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import { lastName } from '../../ir/walk.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerExpr } from './expressions.js';
import { viewCall } from './razor.js';
import { lowerType } from './types.js';

export function lowerArguments(list: SyntaxNode | undefined, builder: Builder): Argument[] {
  return (list?.children ?? []).map((argument) => {
    const declared = argument.find('declaration_expression')?.child('name');
    const byReference = argument.has('ref') || argument.has('out') || undefined;
    return { name: argument.child('name')?.text, value: lowerExpr(declared ?? argument, builder), byReference };
  });
}

export function lowerInvocation(node: SyntaxNode, builder: Builder): Expr {
  const target = node.child('function') ?? node;
  const list = node.child('arguments');
  if (target.text === 'nameof') return make.constant(list?.text.match(/\w+/g)?.at(-1) ?? '');
  const callee = lowerExpr(target, builder);
  const named = target.child('name') ?? target.find('member_binding_expression')?.child('name');
  const at = builder.at(named ?? (target.type === 'identifier' ? target : (list ?? node)));
  if (callee.kind === 'name' && /^(Partial)?View$/.test(callee.name))
    return viewCall(lowerArguments(list, builder), at, builder);
  const outputs = (list?.children ?? []).filter((argument) => argument.has('out'));
  if (outputs.length === 0) return { kind: 'call', callee, args: lowerArguments(list, builder), at };

  return builder.sequence(() => {
    for (const declaration of outputs.flatMap((output) => output.filter('declaration_expression'))) {
      const type = lowerType(declaration.child('type'), builder);
      builder.evaluate(builder.initialise(declaration.child('name')?.text ?? '', make.NULL, at, type), at);
    }
    const isOutput = (index: number): boolean => list?.children[index]?.has('out') ?? false;
    // The outputs are made of the inputs too, and an input's own effects must happen once.
    const args = lowerArguments(list, builder).map((argument, index) =>
      isOutput(index) || argument.byReference || /^(constant|name|function)$/.test(argument.value.kind)
        ? argument
        : { ...argument, value: builder.temporary(argument.value, at) },
    );
    const call: CallExpr = { kind: 'call', callee, args, at };
    const inputs = call.args.filter((_, index) => !isOutput(index)).map(({ value }) => value);
    for (const { value } of call.args.filter((_, index) => isOutput(index))) {
      builder.evaluate(builder.assign(value, outputOf(call, inputs), at), at);
    }
    return call;
  });
}

/** What a library writes to an `out` argument. A function of the project then overwrites it. */
function outputOf({ callee, at }: CallExpr, inputs: Expr[]): Expr {
  if (callee.kind !== 'member') return make.unknown(inputs);
  if (callee.name === 'TryGetValue') return make.index(callee.object, inputs[0] ?? make.NULL, at);
  if (callee.name === 'TryParse') return make.call(make.member(callee.object, 'Parse', at), inputs, at);
  return make.unknown([callee.object, ...inputs]);
}

export function lowerCreation(node: SyntaxNode, type: Expr | undefined, builder: Builder): Expr {
  const at = builder.at(node.child('type') ?? node);
  const args = lowerArguments(node.find('argument_list'), builder);
  const created: Expr = { kind: 'call', callee: type ?? make.symbol('System.Object'), args, at, mode: 'new' };
  const initialiser = node.find('initializer_expression');
  if (!initialiser) return created;
  return builder.sequence(() => {
    const object = builder.temporary(created, at);
    initialise(object, initialiser, builder);
    return object;
  });
}

function initialise(object: Expr, initialiser: SyntaxNode, builder: Builder): void {
  for (const item of initialiser.children) {
    const at = builder.at(item);
    const [left, right] = item.type === 'assignment_expression' ? item.children : [];
    if (!left) {
      const values = (item.type === 'initializer_expression' ? item.children : [item]).map((value) =>
        lowerExpr(value, builder),
      );
      builder.evaluate(make.call(make.member(object, 'Add', at), values, at), at);
      continue;
    }
    const target =
      left.type === 'identifier'
        ? make.member(object, left.text, at)
        : make.index(object, lowerExpr(left.children[0], builder), at);
    if (right?.type === 'initializer_expression') initialise(target, right, builder);
    else builder.evaluate(builder.assign(target, lowerExpr(right, builder), at), at);
  }
}

export function lowerAnonymousObject(node: SyntaxNode, builder: Builder): Expr {
  const entries: { key: Expr; value: Expr }[] = [];
  let name: string | undefined;
  node.children.forEach((child, index) => {
    const gap = node.source.slice(child.end, node.children[index + 1]?.start ?? child.end);
    if (gap.trimStart().startsWith('=')) {
      name = child.text;
      return;
    }
    const value = lowerExpr(child, builder);
    entries.push({ key: make.constant(name ?? lastName(value)), value });
    name = undefined;
  });
  return { kind: 'map', entries };
}
