// Start-up tries the functions that nothing has called, in case they register routes. Most register none, and would lead
// through the whole program.
import type { FunctionIR } from '../../ir/ir.js';

/** Steps that the calls of one function may take, in all, without adding anything to a router. */
const MAX_FRUITLESS_STEPS = 2000;
/** A call of fewer steps is not counted, since such a helper may wrap each of many handlers. */
const SMALL_CALL_STEPS = 40;

export class Tries {
  private readonly fruitless = new Map<FunctionIR, number>();

  /** `changes` counts the routes, mounts and middleware so far. */
  constructor(readonly changes: () => number) {}

  note(callee: FunctionIR, steps: number, changesBefore: number): void {
    if (this.changes() !== changesBefore) this.fruitless.delete(callee);
    else if (steps > SMALL_CALL_STEPS) this.fruitless.set(callee, (this.fruitless.get(callee) ?? 0) + steps);
  }

  isFruitless(callee: FunctionIR): boolean {
    return (this.fruitless.get(callee) ?? 0) > MAX_FRUITLESS_STEPS;
  }
}
