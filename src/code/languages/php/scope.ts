import type { Builder } from '../../ir/builder.js';
import type { Expr, Parameter } from '../../ir/ir.js';

/** The request itself, and a project's form requests. */
export const LARAVEL_REQUEST = /^illuminate\.http\.request$|\.http\.requests\./;

/** The names that a namespace block imports. Keys and values are in lower case, but for constants. */
export interface Namespace {
  /** Dotted, and empty for the global namespace. */
  name: string;
  classes: Map<string, string>;
  functions: Map<string, string>;
}

/** What lowering needs to know at one place in a PHP file. Each function has its own. */
export interface Scope {
  builder: Builder;
  namespace: Namespace;
  /** The class around, which is what `self` means. */
  self?: Expr;
  /** Variables that stand for another place: references, and those that are `global` or `static`. */
  references: Map<string, Expr>;
  /** Variables of the code around a closure. */
  captured: Set<string>;
  /** Parameters whose declared type is Laravel's request. */
  requests?: readonly string[];
  /** Variables that were made references, so that assigning to one writes elsewhere. */
  bound?: Set<string>;
  /** All that the function takes, if it reads its arguments as a list. */
  parameters?: readonly Parameter[];
  /** The labels of the loops and switches around, for `break 2`. */
  loops: string[];
  /** The response was declared to be something other than HTML, so what is printed is no page. */
  printsData?: boolean;
}
