// Files, classes, modules and methods. Code outside any class belongs to `main`, a class with a part in each such file.
import type { Builder, FunctionHeader } from '../../ir/builder.js';
import type { ClassIR, Expr } from '../../ir/ir.js';
import { member, symbol, THIS } from '../../ir/make.js';
import { emitAs } from '../../ir/tail.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerParameters } from './calls.js';
import {
  argumentNodes,
  BLOCK,
  type Context,
  constantNamed,
  constantPath,
  type Dialect,
  literalText,
} from './context.js';
import { lowerBody } from './control.js';
import { lower } from './expressions.js';
import { controllerBases, lowerControllerMacro, withImplicitRender } from './frameworks/controllers.js';
import { lowerSinatraMacro, SINATRA_ROUTE, surveyApplication } from './frameworks/sinatra.js';

/** A class while its body is read. */
export interface Owner {
  made: ClassIR;
  index: number;
  static?: true;
  hidden?: boolean;
  /** Statements that declare nothing. They run when the class is loaded. */
  loose: SyntaxNode[];
}

export function lowerProgram(root: SyntaxNode, builder: Builder): void {
  const context: Context = {
    builder,
    dialect: dialectOf(builder, root.source),
    ...survey(root),
    ...surveyApplication(root.source),
    namespace: '',
    within: 'method',
  };
  const run = (nodes: readonly SyntaxNode[]): void =>
    emitAs(builder, 'evaluate', lowerBody(context, nodes), builder.at(root));
  const drawn = /(?:^|\/)config\/routes\/(.+)\.rb$/.exec(builder.path)?.[1];
  if (drawn) {
    const index = builder.function(root, { name: drawn }, () => run(root.children));
    builder.define('#routes', { kind: 'function', index }, `routes/${drawn}`);
  } else if (builder.file.template || context.dialect === 'routes') run(root.children);
  else {
    const header = {
      name: 'main',
      at: builder.at(root),
      bases: context.dialect === 'sinatra' ? [symbol('Sinatra.Base')] : [],
    };
    builder.class(header, (made, index) => {
      const owner: Owner = { made, index, loose: [] };
      lowerMembers(context, owner, root.children);
      if (owner.loose.length > 0) addMethod(context, owner, root, { name: '' }, () => run(owner.loose));
      builder.define(
        '#main',
        { kind: 'class', index },
        made.methods.some((method) => builder.file.functions[method]?.name) ? 'main' : undefined,
      );
    });
  }
}

function dialectOf({ path, file }: Builder, source: string): Dialect {
  if (/(^|\/)config\/routes(\.rb$|\/)/.test(path) || /^\S*\.routes\.draw\b/m.test(source)) return 'routes';
  if (/(^|\/)app\/(views|helpers|channels|components)\//.test(path)) return 'rails';
  if (/\bSinatra\b|['"]sinatra\b|Grape::API/.test(source) || SINATRA_ROUTE.test(source)) return 'sinatra';
  if (/(^|\/)controllers\/|_controller\.rb$/.test(path) || /\bclass [\w:]*Controller\b/.test(source)) return 'rails';
  return file.template ? 'sinatra' : 'plain';
}

function survey(root: SyntaxNode): Pick<Context, 'ownMethods' | 'topMethods' | 'heredocs'> {
  const ownMethods = new Set<string>();
  const openings: number[] = [];
  const heredocs = new Map<number, SyntaxNode>();
  const visit = (node: SyntaxNode): void => {
    if (node.type === 'heredoc_beginning') openings.push(node.start);
    else if (node.type === 'heredoc_body') heredocs.set(openings[heredocs.size] ?? -1, node);
    else if (node.type === 'method' || node.type === 'singleton_method') ownMethods.add(node.child('name')?.text ?? '');
    else if (node.type === 'call' && node.child('method')?.text.startsWith('attr_'))
      for (const name of argumentNodes(node)) ownMethods.add(literalText(name) ?? '');
    for (const child of node.children) visit(child);
  };
  visit(root);
  // A controller's action may be called `open` or `load`, and still means Kernel's when it passes arguments.
  for (const name of ['open', 'system', 'exec', 'eval'])
    if (new RegExp(`def ${name}\\s*$`, 'm').test(root.source)) ownMethods.delete(name);
  return {
    ownMethods,
    heredocs,
    topMethods: new Set(root.filter('method').map((node) => node.child('name')?.text ?? '')),
  };
}

export function lowerMembers(context: Context, owner: Owner, nodes: readonly SyntaxNode[]): void {
  for (const node of nodes) {
    if (node.type === 'class' || node.type === 'module') lowerClass(context, node);
    else if (node.type === 'method' || node.type === 'singleton_method') lowerMethod(context, owner, node);
    else if (node.type === 'singleton_class')
      lowerMembers(context, { ...owner, static: true }, node.child('body')?.children ?? []);
    else if (node.type === 'identifier' && /^(private|protected|public)$/.test(node.text))
      owner.hidden = node.text !== 'public';
    else if (node.type === 'assignment' && /^(constant|global_variable)$/.test(node.child('left')?.type ?? ''))
      lowerConstant(context, owner, node);
    else if (holdsDeclarations(node)) lowerMembers(context, owner, node.children);
    else if (node.type === 'identifier' && lowerControllerMacro(context, owner, node, node.text)) continue;
    else if (node.type !== 'heredoc_body' && !(node.type === 'call' && lowerMacro(context, owner, node)))
      owner.loose.push(node);
  }
}

/** Such as `if defined?(Rails)` around a class. */
function holdsDeclarations(node: SyntaxNode): boolean {
  if (!/^(if|unless|elsif|else|then|begin|rescue|ERROR)$/.test(node.type)) return false;
  return node.children.some(
    (child) => /^(class|module|method|singleton_method)$/.test(child.type) || holdsDeclarations(child),
  );
}

function lowerClass(outer: Context, node: SyntaxNode): void {
  const { builder } = outer;
  const written = constantPath(node.child('name')) ?? 'Class';
  const namespace =
    outer.namespace && !node.child('name')?.text.startsWith('::') ? `${outer.namespace}.${written}` : written;
  const context: Context = { ...outer, namespace };
  const parent = node.child('superclass')?.children[0];
  const header = {
    name: written.slice(written.lastIndexOf('.') + 1),
    at: builder.at(node),
    bases: parent ? [lower(outer, parent)] : [],
  };
  builder.file.opens.unshift(symbol(namespace));
  builder.class(header, (made, index) => {
    builder.define(namespace, { kind: 'class', index }, namespace);
    const owner: Owner = { made, index, loose: [] };
    lowerMembers(context, owner, node.child('body')?.children ?? []);
    made.bases.push(...controllerBases(context, made));
    if (owner.loose.length === 0) return;
    addMethod(context, owner, node, { name: '', static: true }, () =>
      emitAs(builder, 'evaluate', lowerBody(context, owner.loose), made.at),
    );
  });
}

function lowerConstant(context: Context, { made }: Owner, node: SyntaxNode): void {
  const { builder, namespace } = context;
  const name = node.child('left')?.text ?? '';
  const global = namespace && !name.startsWith('$') ? `${namespace}.${name}` : name;
  builder.define(global, lower(context, node.child('right')), global);
  made.fields.push({ name, value: symbol(global), static: true, at: builder.at(node) });
}

export function addMethod(
  { builder }: Context,
  owner: Owner,
  node: SyntaxNode,
  header: FunctionHeader,
  build: () => void,
): void {
  owner.made.methods.push(builder.function(node, { static: owner.static, ...header, owner: owner.index }, build));
}

/** A method whose body is a block, as a route's or a scope's is. */
export function addBlockMethod(
  context: Context,
  owner: Owner,
  block: SyntaxNode,
  header: FunctionHeader,
  first?: Expr,
): void {
  const { builder } = context;
  const inner = block.type === 'lambda' ? (block.child('body') ?? block) : block;
  addMethod(context, owner, block, header, () => {
    lowerParameters(context, block.child('parameters'));
    if (first) emitAs(builder, 'evaluate', first, builder.at(block));
    emitAs(builder, 'return', lower(context, inner.child('body')), builder.at(block));
  });
}

function lowerMethod(context: Context, owner: Owner, node: SyntaxNode): void {
  const { builder } = context;
  const written = node.child('name');
  const isSetter = written?.type === 'setter';
  const name = (isSetter ? written.child('name') : written)?.text ?? '';
  const header: FunctionHeader = {
    name,
    static: node.type === 'singleton_method' ? true : owner.static,
    role: isSetter ? 'setter' : name === 'initialize' ? 'constructor' : undefined,
    exported: owner.hidden ? undefined : true,
  };
  addMethod(context, owner, node, header, () => {
    lowerParameters(context, node.child('parameters'));
    if (node.child('parameters')?.find('block_parameter') || /\byield\b/.test(node.text))
      builder.parameter({ name: BLOCK });
    withImplicitRender(context, owner, () =>
      emitAs(builder, 'return', lower(context, node.child('body')), builder.at(node)),
    );
  });
}

/** Whether the call declares something, which is then added to the class. */
function lowerMacro(context: Context, owner: Owner, node: SyntaxNode): boolean {
  const { builder } = context;
  if (context.dialect === 'sinatra' && lowerSinatraMacro(context, owner, node, '')) return true;
  const name = node.child('receiver') ? '' : (node.child('method')?.text ?? '');
  const args = argumentNodes(node);
  const block = node.child('block');
  const first = literalText(args[0]);
  if (name === 'require' && first) builder.noteImport(first);
  else if (/^(include|extend|prepend|helpers?)$/.test(name) && !block) {
    const paths = args.flatMap((argument) => constantPath(argument) ?? []);
    const { bases, mixins = [] } = owner.made;
    const added = paths.map((_, index) => ({ position: bases.length + index, isPrepended: name === 'prepend' }));
    if (name === 'include' || name === 'prepend') owner.made.mixins = [...added, ...mixins];
    bases.push(...paths.map((path) => constantNamed(context, path)));
  } else if (/^(included|class_methods|helpers)$/.test(name) && block) {
    lowerMembers(
      context,
      { ...owner, static: name === 'class_methods' || undefined },
      block.child('body')?.children ?? [],
    );
  } else if (/^attr_(reader|writer|accessor)$/.test(name)) {
    for (const argument of args) addAccessors(context, owner, argument);
  } else if (args[0]?.type === 'method' || args[0]?.type === 'singleton_method') {
    lowerMethod(context, { ...owner, hidden: name !== 'public' }, args[0]);
  } else if (name === 'define_method' && first && block) addBlockMethod(context, owner, block, { name: first });
  else if (name === 'scope' && first && args[1]) {
    const body = args[1].type === 'lambda' ? args[1] : args[1].child('block');
    if (body) addBlockMethod(context, owner, body, { name: first, static: true });
  } else return lowerControllerMacro(context, owner, node, name);
  return true;
}

function addAccessors(context: Context, owner: Owner, node: SyntaxNode): void {
  const { builder } = context;
  const name = literalText(node);
  if (!name) return;
  const at = builder.at(node);
  const field = member(THIS, `@${name}`, at);
  addMethod(context, owner, node, { name }, () => emitAs(builder, 'return', field, at));
  addMethod(context, owner, node, { name, role: 'setter' }, () => {
    builder.parameter({ name: 'value' });
    builder.evaluate(builder.assign(field, builder.name('value'), at), at);
  });
}
