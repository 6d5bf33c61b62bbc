// The events of the analysis. Checks subscribe to them, so the flow imports no check.
import type { Expr, IndexExpr, MemberExpr, Position } from '../../ir/ir.js';
import type { Call } from '../calls/call.js';
import type { Rating } from '../recorder.js';
import type { Step } from '../values/marks.js';
import type { Value } from '../values/values.js';
import type { Machine } from './machine.js';

export interface Observer {
  /** Before the call is made. */
  onCall(machine: Machine, call: Call, callee: Value): void;
  onWrite(machine: Machine, target: MemberExpr | IndexExpr, holder: Value, value: Value, key?: Value): void;
  onComparison(machine: Machine, left: Expr, right: Expr, leftValue: Value, rightValue: Value): void;
  /** The entry point's handler returns this to its framework. */
  onReply(machine: Machine, value: Value): void;
  /** The entry point has run. It stands for each of `routes`. */
  onEntryEnd(machine: Machine, routes: readonly Step[]): void;
  /** How to rate a rule's check that matched here. Nothing means that it is no flaw. */
  rateCheck(machine: Machine, category: string, at: Position): Rating | undefined;
}
