import type { Builder } from '../../ir/builder.js';
import type { Expr } from '../../ir/ir.js';
import { symbol } from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';

/** The name of the argument, and of the parameter, that holds a method's block. */
export const BLOCK = '&';

/** Which framework's methods a call with no receiver may mean. */
export type Dialect = 'rails' | 'routes' | 'sinatra' | 'plain';

/** Where in a Ruby file the lowering is. */
export interface Context {
  builder: Builder;
  dialect: Dialect;
  /** The methods and attributes that the file defines. They hide those of Kernel and of frameworks. */
  ownMethods: ReadonlySet<string>;
  /** The methods that it defines outside any class, which every class can call. */
  topMethods: ReadonlySet<string>;
  /** The text of each here-document, by the offset of its opening. */
  heredocs: ReadonlyMap<number, SyntaxNode>;
  /** A filter makes every response of this Sinatra application JSON. */
  sendsJson: boolean;
  usesGrape: boolean;
  /** The dotted name of the enclosing class or module. */
  namespace: string;
  /** What `next` and `break` leave. */
  within: 'method' | 'block' | 'loop';
  /** In a block that may `break`: the label after its call, and the variable that takes the call's value. */
  blockExit?: { label: string; result: Expr };
}

/** `A.B` for `A::B`. Nothing if the node is not made of constants alone. */
export function constantPath(node: SyntaxNode | undefined): string | undefined {
  if (node?.type !== 'constant' && node?.type !== 'scope_resolution') return undefined;
  return /^[\w:]+$/.test(node.text) ? node.text.replace(/^::/, '').replaceAll('::', '.') : undefined;
}

/** Inside a class, the constant is first looked for in the namespaces that the file opens. */
export function constantNamed(context: Context, path: string, absolute = false): Expr {
  return absolute || !context.namespace ? symbol(path) : { kind: 'name', name: path };
}

/** The text of a symbol, or of a string with nothing interpolated. */
export function literalText(node: SyntaxNode | undefined): string | undefined {
  if (node?.type === 'simple_symbol') return node.text.slice(1);
  if (node?.type === 'hash_key_symbol') return node.text;
  if (!node || !['string', 'delimited_symbol'].includes(node.type) || node.find('interpolation')) return undefined;
  return node.children.map(({ text }) => text).join('');
}

export function argumentNodes(call: SyntaxNode): SyntaxNode[] {
  return call.child('arguments')?.children.filter(({ type }) => type !== 'heredoc_body') ?? [];
}

/** `admin/user_roles` for `Admin.UserRoles`. */
export function underscore(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])|([A-Z])(?=[A-Z][a-z])/g, '$1$3_$2')
    .replaceAll('.', '/')
    .toLowerCase();
}
