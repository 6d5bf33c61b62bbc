import type { Builder } from '../../ir/builder.js';
import type { SyntaxNode } from '../../syntax/node.js';

/** What lowering one Go file needs to know besides its variables. */
export interface Scope {
  builder: Builder;
  /** Import paths, by the name that the file uses for them. */
  packages: Map<string, string>;
  /** What each type that this file declares is defined as. */
  types: Map<string, SyntaxNode>;
  /** The results of the function being lowered. */
  results: { name?: string; type?: SyntaxNode }[];
  /** Where its labels stand, for those that a `goto` above them names. */
  labels: ReadonlyMap<string, number>;
  /** The body of the function being lowered. */
  body?: SyntaxNode;
  /** One of its deferred closures uses its named results. */
  defersResults?: boolean;
  /** The value of `iota` in the constant being lowered. */
  iota?: number;
}

/** The variable that holds what a function panicked with, for `recover` in its deferred closures. */
export const PANIC = '#panic';
/** The field in which a value of a named type that is no struct is kept. */
export const UNDERLYING = '#value';
