// An early `return` that does nothing and shows nothing, such as `if (!ids.length) return res.json([])`, is no way past a guard.
import type { Expr, Statement } from '../../ir/ir.js';
import { lineOf } from '../../ir/position.js';
import { lastName, walkExpr, walkStatements } from '../../ir/walk.js';
import { wordsOf } from '../../names/words.js';
import { isLogging } from './signals.js';
import type { Visit } from './visit.js';

const WRITES_ANSWER =
  /^(?:(?:send_?)?status|send|jsonp?|jsonify|end|head|ok|no_content|accepted|build|body|write(?:_header|_head)?|string|text|redirect(?:_to)?|back|response|\w*_response(?:_redirect)?|response_entity|empty\w*|of)$/;
const ONLY_READS =
  /^(?:(?:is|has)(?:_\w+)?|get\w*|len|length|size|count|empty|blank|nil|present|isset|keys|trim\w*|strip|equals?\w*|includes?|contains?|starts_?with|query|param|header|input|filled|missing|boolean|form_value|env|config|params|request)$/;

function isNamedConstant(expr: Expr): boolean {
  return /^(?:Status[A-Z]\w+|HTTP_\d\w+|OK|NO_CONTENT|ACCEPTED)$/.test(lastName(expr));
}

/** Made of literals alone. */
function isFixed(expr: Expr): boolean {
  switch (expr.kind) {
    case 'constant':
      return true;
    case 'list':
      return expr.items.every(({ value }) => isFixed(value));
    case 'map':
      return expr.entries.every(({ value }) => isFixed(value));
    case 'typed':
      return isFixed(expr.value);
    case 'builtin':
      return /^(?:results|awaited)$/.test(expr.operation) && expr.args.every(isFixed);
    case 'call': {
      const { callee, args } = expr;
      const isChained = callee.kind === 'member' && callee.object.kind === 'call';
      // A template has content of its own.
      const isRendered =
        lastName(expr) === 'render' &&
        args.length > 0 &&
        args.every(({ name }) => /^(?:json|plain|status)$/.test(name ?? ''));
      return (
        (isRendered || WRITES_ANSWER.test(wordsOf(lastName(expr)))) &&
        (!isChained || isFixed(callee.object)) &&
        args.every(({ value }) => isFixed(value))
      );
    }
    default:
      return isNamedConstant(expr);
  }
}

function onlyReads(test: Expr): boolean {
  let reads = true;
  walkExpr(test, {
    expr(expr) {
      reads &&= expr.kind !== 'call' || ONLY_READS.test(wordsOf(lastName(expr)));
    },
  });
  return reads;
}

/** Whether the branch returns, and neither it nor its test does more than give a fixed answer. */
export function answersEarly(test: Expr, branch: readonly Statement[]): boolean {
  const isIdle = (statement: Statement): boolean =>
    (statement.kind === 'return' && isFixed(statement.value)) ||
    (statement.kind === 'evaluate' &&
      (isFixed(statement.value) || (statement.value.kind === 'call' && isLogging(lastName(statement.value)))));
  return branch.at(-1)?.kind === 'return' && branch.every(isIdle) && onlyReads(test);
}

/** Whether the handler, and each function on the way here, does no more than answer once this function has returned. */
export function isLastWork({ inHandler, frame }: Visit): boolean {
  let isLast = inHandler;
  for (let below = frame; below.caller && below.caller.depth > 0; below = below.caller) {
    const { line, closure } = below.caller;
    const called = below.closure.ir.name;
    walkStatements(closure.ir.body, {
      expr(expr) {
        if (expr.kind !== 'call' || lineOf(expr.at) < line) return;
        const name = lastName(expr);
        isLast &&= isLogging(name) || isFixed(expr) || (name === called && lineOf(expr.at) === line);
      },
    });
  }
  return isLast;
}
