// What the body of a Rails controller declares: filters, a layout, and the view that each action renders unasked.
import type { ClassIR, Expr } from '../../../ir/ir.js';
import { constant, symbol } from '../../../ir/make.js';
import { constantText, lastName } from '../../../ir/walk.js';
import type { SyntaxNode } from '../../../syntax/node.js';
import { lowerArguments } from '../calls.js';
import { addBlockMethod, type Owner } from '../classes.js';
import { argumentNodes, type Context, literalText } from '../context.js';
import { renderViews, viewFolder } from './controller-calls.js';

const FILTER =
  /^((skip_|prepend_|append_)?(before|around)_(action|filter)|layout|http_basic_authenticate_with|load_and_authorize_resource|rate_limit)$/;

/** Records a filter as an annotation of the class, for the routes to read. */
export function lowerControllerMacro(context: Context, owner: Owner, node: SyntaxNode, name: string): boolean {
  if (context.dialect !== 'rails') return false;
  const nodes = argumentNodes(node);
  // A macro of the project's own, such as `allow_guests only: :show`, may declare or skip filters.
  const mayDeclare =
    name !== '' &&
    owner.made.name.endsWith('Controller') &&
    !node.child('block') &&
    nodes.every(
      (each) =>
        each.type === 'simple_symbol' ||
        (each.type === 'pair' && /^(only|except)$/.test(literalText(each.child('key')) ?? '')),
    );
  if (!FILTER.test(name) && !mayDeclare) return false;
  const args = lowerArguments(
    context,
    nodes.filter(({ type }) => type !== 'lambda'),
    'named',
  );
  const block = node.child('block') ?? nodes.find(({ type }) => type === 'lambda');
  if (block) {
    const method = `${name} block ${owner.made.methods.length}`;
    addBlockMethod(context, owner, block, { name: method });
    args.unshift({ value: constant(method) });
  }
  owner.made.annotations = [
    ...(owner.made.annotations ?? []),
    { target: symbol(name), args, at: context.builder.at(node) },
  ];
  return FILTER.test(name);
}

/** A view runs with its controller as `self`, so the controller stands in for the helpers too. */
export function controllerBases({ dialect, namespace }: Context, made: ClassIR): Expr[] {
  if (dialect !== 'rails') return [];
  if (!made.name.endsWith('Controller')) return made.methods.length > 0 ? [symbol('ActionController.Base')] : [];
  return [
    symbol('ActionController.Base'),
    symbol(namespace.replace(/Controller$/, 'Helper')),
    symbol('ApplicationHelper'),
  ];
}

/** Emits a method's body. If the method is an action, its view and layout follow, however it returns. */
export function withImplicitRender(context: Context, { made, hidden }: Owner, emitBody: () => void): void {
  const { builder } = context;
  const { name, parameters, at } = builder.current;
  const isController = context.dialect === 'rails' && /(?<!^Application|Base)Controller$/.test(made.name);
  if (!isController || hidden || builder.current.static || parameters.length > 0 || !/\w$/.test(name)) {
    emitBody();
    return;
  }
  const declared = made.annotations?.find(({ target }) => lastName(target) === 'layout');
  const layout = constantText(declared?.args[0]?.value) ?? 'application';
  const stem = `${viewFolder(context)}/${name}`;
  const value = renderViews([stem, `${stem}.js`, `views/layouts/${layout}`].map(constant), [], at);
  builder.emit({
    kind: 'try',
    body: builder.collect(emitBody),
    handlers: [],
    finalizer: [{ kind: 'evaluate', value, at }],
    at,
  });
}
