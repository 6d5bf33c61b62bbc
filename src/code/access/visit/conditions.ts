// A test that the visit cannot decide may still be about the caller, if its words say so.
import type { Expr } from '../../ir/ir.js';
import { walkExpr } from '../../ir/walk.js';
import { wordsOf } from '../../names/words.js';
import { evaluate } from './expressions.js';
import { because, type Term } from './terms.js';
import type { Visit } from './visit.js';

const OF_CALLER =
  /(?:^|_)(?:current_user|authenticated(?!_by)|authori[sz]ed|logged_in|signed_in|(?:is|role|has)_(?:admin|staff|role|permission|access))(?:_|$)/;

export function conditionOf(visit: Visit, test: Expr): Term {
  const value = evaluate(visit, test);
  if (value.truth !== undefined || value.why?.length || value.input !== undefined) return value;
  const isOfCaller = visit.world.once(test, 'of caller', () => mentionsCaller(test));
  const note = 'may ask about the caller, in a way that was not followed';
  return isOfCaller ? because(value, [visit.test('doubt', { note })]) : value;
}

function mentionsCaller(test: Expr): boolean {
  let found = false;
  walkExpr(test, {
    expr(expr) {
      found ||= (expr.kind === 'name' || expr.kind === 'member') && OF_CALLER.test(wordsOf(expr.name));
    },
  });
  return found;
}
