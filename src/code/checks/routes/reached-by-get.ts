// The part of a handler that a GET request can run, where one handler serves several methods.
import type { Expr, FileIR, FunctionIR, Statement } from '../../ir/ir.js';
import { constantText, lastName } from '../../ir/walk.js';
import { allClausesOf, clausesOf } from '../../topics/clauses.js';

const METHOD = /^(?:get_?)?(?:request_?|http_?)?method$/i;
const VERB = /^(?:method|is_?)?(get|head|post|put|patch|delete)\??$/i;
const ASKS_FOR_VERB = /^is_?(?:post|put|patch|delete)$|^(?:post|put|patch|delete)\?$/i;
const ASKS_IF_SUBMITTED = /^(?:validate_on_submit|is_?submitted)$/i;

/** Bits of `TOPIC`. */
export function topicsOnGet(file: FileIR, ir: FunctionIR): number {
  return clausesOf({ ...ir, body: runOnGet(ir.body) })
    .flatMap((clause) => [
      clause,
      ...clause.functions.flatMap((index) => allClausesOf(file, file.functions[index] as FunctionIR)),
    ])
    .reduce((topics, clause) => topics | clause.topics, 0);
}

function runOnGet(statements: readonly Statement[]): Statement[] {
  const run = statements.flatMap(partsOnGet);
  const end = run.findIndex(({ kind }) => kind === 'return' || kind === 'throw');
  return end < 0 ? run : run.slice(0, end + 1);
}

function partsOnGet(statement: Statement): Statement[] {
  if (statement.kind === 'try') return [{ ...statement, body: runOnGet(statement.body) }];
  if (statement.kind === 'switch' && isMethod(statement.subject)) {
    const first = statement.cases.findIndex(({ tests }) => tests.some((test) => isGet(test) !== false));
    const isOnlyForOthers = ({ tests }: (typeof statement.cases)[number], index: number): boolean =>
      tests.length > 0 && tests.every((test) => isGet(test) === false) && !fallsInto(statement, first, index);
    return [{ ...statement, cases: statement.cases.filter((each, index) => !isOnlyForOthers(each, index)) }];
  }
  if (statement.kind !== 'if') return [statement];
  const [whenTrue, whenFalse] = [runOnGet(statement.whenTrue), runOnGet(statement.whenFalse)];
  const outcome = outcomeOnGet(statement.test);
  if (outcome === undefined) return [{ ...statement, whenTrue, whenFalse }];
  return outcome ? whenTrue : whenFalse;
}

function fallsInto({ cases, fallsThrough }: Statement & { kind: 'switch' }, from: number, to: number): boolean {
  const leaves = ({ kind }: Statement): boolean => kind === 'break' || kind === 'return' || kind === 'throw';
  return (
    fallsThrough === true && from >= 0 && from < to && !cases.slice(from, to).some(({ body }) => body.some(leaves))
  );
}

/** Nothing where the method does not decide the test. */
function outcomeOnGet(test: Expr): boolean | undefined {
  if (test.kind === 'not') return opposite(outcomeOnGet(test.value));
  if (test.kind === 'binary') {
    const { operator, left, right } = test;
    if (operator === '&&' || operator === '||') {
      const [decisive, sides] = [operator === '||', [outcomeOnGet(left), outcomeOnGet(right)]];
      return sides.includes(decisive) ? decisive : sides.includes(undefined) ? undefined : !decisive;
    }
    if (operator === '==') return equalsOnGet(left, right);
    if (operator === '!=') return opposite(equalsOnGet(left, right));
    const listed = operator === 'in' && isMethod(left) && right.kind === 'list' ? right.items : [];
    const verbs = listed.map(({ value }) => isGet(value));
    return verbs.length === 0 || verbs.includes(undefined) ? undefined : verbs.includes(true);
  }
  const name = lastName(test);
  if (ASKS_FOR_VERB.test(name) || ASKS_IF_SUBMITTED.test(name)) return false;
  const given = test.kind === 'call' ? test.args[0]?.value : undefined;
  if (!given || test.kind !== 'call' || test.callee.kind !== 'member') return undefined;
  if (/^is_?method$/i.test(name)) return isGet(given);
  return /^equals(?:IgnoreCase)?$/i.test(name) ? equalsOnGet(test.callee.object, given) : undefined;
}

function equalsOnGet(left: Expr, right: Expr): boolean | undefined {
  return isMethod(left) ? isGet(right) : isMethod(right) ? isGet(left) : undefined;
}

function isMethod(expr: Expr): boolean {
  return METHOD.test(expr.kind === 'index' ? (constantText(expr.index) ?? '') : lastName(expr));
}

function isGet(expr: Expr): boolean | undefined {
  const verb = VERB.exec(constantText(expr) ?? lastName(expr))?.[1];
  return verb === undefined ? undefined : verb.toLowerCase() === 'get';
}

function opposite(outcome: boolean | undefined): boolean | undefined {
  return outcome === undefined ? undefined : !outcome;
}
