// The expressions of `@PreAuthorize` and `access(…)`.
import type { Closure } from '../../flow/values/values.js';
import { MAX_WRAPPERS } from '../limits.js';
import { negated } from '../visit/comparisons.js';
import { privilegeTest, signedInTest } from '../visit/identity.js';
import { invoke } from '../visit/invocation.js';
import { pick } from '../visit/statements.js';
import { constant, isAboutCaller, type Term } from '../visit/terms.js';
import { copyOf, type Visit } from '../visit/visit.js';

/** Splits at an operator that stands outside quotes and brackets. */
function split(expression: string, operator: RegExp): [string, string] | undefined {
  let depth = 0;
  for (const { 0: token, index } of expression.matchAll(/'[^']*'|[()]|\|\||&&|\b(?:or|and)\b/gi)) {
    depth += Number(token === '(') - Number(token === ')');
    if (depth === 0 && operator.test(token))
      return [expression.slice(0, index), expression.slice(index + token.length)];
  }
  return undefined;
}

export function evaluateExpression(visit: Visit, written: string, depth = 0): Term {
  const expression = written.trim();
  const inner = (part: string) => (): Term => evaluateExpression(visit, part, depth + 1);
  const unread = (): Term => ({ why: [visit.test('doubt', { note: `${expression} was not read`, undecided: true })] });
  if (depth > MAX_WRAPPERS * 2) return unread();
  const either = split(expression, /^(?:or|\|\|)$/i);
  if (either) return pick(visit, inner(either[0])(), () => constant(true), inner(either[1]));
  const both = split(expression, /^(?:and|&&)$/i);
  if (both) return pick(visit, inner(both[0])(), inner(both[1]), () => constant(false));
  if (/^\(.*\)$/s.test(expression)) return inner(expression.slice(1, -1))();
  if (/^(?:!|not\b)/.test(expression)) return negated(visit, inner(expression.replace(/^(?:!|not)/, ''))());
  const quoted = [...expression.matchAll(/'([^']*)'|"([^"]*)"|T\([\w.]+\)\.(\w+)/g)].map(
    ([, single, double, field]) => (single ?? double ?? field) as string,
  );
  const [name = ''] = /^@?[\w.]+/.exec(expression) ?? [];
  const meant = namedTest(visit, name, quoted);
  if (meant) return meant;
  const answer = beanAnswer(visit, name, expression, quoted);
  if (answer) return answer;
  const isOfCaller = /\b(?:principal|authentication)\b/.test(expression);
  if (
    /#\w|returnObject/.test(expression) &&
    (isOfCaller || name.startsWith('@')) &&
    (quoted.length === 0 || /==/.test(expression))
  ) {
    visit.seen.relation = true;
    if (visit.caller.isMember) return { truth: visit.failsHere ? false : undefined, why: [visit.test('owner')] };
    return /==/.test(expression) ? signedInTest(visit) : unread();
  }
  if (!name.startsWith('@') && name !== 'hasPermission') return unread();
  return quoted.length > 0
    ? privilegeTest(visit, quoted)
    : visit.caller.isMember
      ? privilegeTest(visit, [name], true)
      : unread();
}

/** What a method of the project's bean says, where it lets a caller in for no role, or turns a stranger away. */
function beanAnswer(visit: Visit, name: string, expression: string, quoted: string[]): Term | undefined {
  const [, bean, called] = /^@(\w+)\.(\w+)$/.exec(name) ?? [];
  const { world } = visit;
  const isBean = ({ owner, file }: Closure): boolean =>
    owner?.name.toLowerCase() === bean?.toLowerCase() || world.text(file.path).includes(`"${bean}")`);
  const [closure, other] = called ? world.methodsNamed(called).filter(isBean) : [];
  const takesOnlyTexts = !/[#(,]\s*\w/.test(expression.replace(/'[^']*'/g, ''));
  if (!closure?.owner || other || !takesOnlyTexts) return undefined;
  const callable = { closure, self: world.instance(closure.owner) };
  const { state, catchers, seen } = visit;
  const checks = new Map(seen.checks);
  visit.state = state && copyOf(state);
  catchers.push([]);
  const { truth, why = [] } = invoke(visit, callable, { name, args: quoted.map(constant) });
  const isCertain = catchers.pop()?.length === 0;
  Object.assign(visit, { state });
  Object.assign(seen, { checks });
  const asked = why.filter(isAboutCaller);
  if (truth === true && isCertain && asked.length === 0) return constant(true);
  const isPresence = asked.length > 0 && asked.every(({ kind }) => kind === 'presence');
  return isPresence && isCertain && quoted.length === 0 && truth === visit.caller.isMember
    ? signedInTest(visit)
    : undefined;
}

/** The tests that are both methods of a filter chain and functions of an expression. */
export function namedTest(visit: Visit, name: string, names: string[]): Term | undefined {
  if (/^(?:permitAll|anonymous|isAnonymous|true)$/.test(name)) {
    visit.seen.declaration ??= { ...visit.spot, note: `${name} declares it public` };
    return constant(true);
  }
  if (/^(?:is)?(?:fully)?(?:authenticated|rememberMe)$/i.test(name)) return signedInTest(visit);
  if (/^(?:denyAll|false)$/.test(name)) return privilegeTest(visit, ['denyAll']);
  if (!/^has(?:Any)?(?:Role|Authority|Scope)$/.test(name)) return undefined;
  return names.some((each) => /^(?:ROLE_)?ANONYMOUS$/.test(each))
    ? constant(true)
    : privilegeTest(visit, names.length > 0 ? names : [name]);
}
