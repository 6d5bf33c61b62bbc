import type { Builder } from '../../ir/builder.js';
import type { Expr } from '../../ir/ir.js';

/** One compilation unit while it is lowered. */
export interface Unit {
  readonly builder: Builder;
  /** The first segments of package names, by which `org.example.Type` is told from a chain of fields. */
  readonly packageRoots: Set<string>;
  /** Where `yield` puts the value of the innermost switch expression, and the label that it leaves by. */
  yieldTo?: { result: Expr; label: string };
  /** Inside `new T() {{ … }}`: the collection that is being filled. */
  initialised?: Expr;
}
