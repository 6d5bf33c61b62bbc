// What a function of the project answers, where following it does not settle that.

import { lineOf } from '../../ir/position.js';
import { lastName } from '../../ir/walk.js';
import { remembering, wordsOf } from '../../names/words.js';
import { testsIn } from './comparisons.js';
import { isLuckyStranger } from './guesses.js';
import { earnedTest, identity, isPrincipalName, namedIdentity, privilegeTest, roleTest } from './identity.js';
import { verified } from './library.js';
import { because, type Callable, isAboutCaller, list, namesIn, type Term } from './terms.js';
import type { Visit } from './visit.js';

const NAMES_RIGHT = /perm|role|authority|admin|scope|privilege|manage|moderat/;
const GATHERS_RIGHTS = /^(?:get_)?(?:all_)?(?:permissions|perms|roles)$/;

export const isPredicateName = remembering((name) =>
  /(?:^|_)(?:can|allowed|allows|permitted|authori[sz]ed?|(?:has|check|is)_(?:\w+_)?(?:perm\w*|roles?|access|authority|admin|scope|privilege))(?:_|$)/.test(
    wordsOf(name),
  ),
);

/** A function that hands a credential or the caller's id to a store gives the caller, however it builds its result. */
export function lookedUp(visit: Visit, { closure }: Callable, result: Term, key: Term | undefined): Term {
  const [first = result] = result.items ?? [];
  if (
    !key ||
    !visit.state ||
    first.role === 'identity' ||
    first.role === 'privilege' ||
    first.role === 'claim' ||
    first.callable
  )
    return result;
  const isMissing = first.constant === null && result.items !== undefined;
  if (!isMissing && (first.constant !== undefined || (first.truth !== undefined && !first.class && !first.entries)))
    return result;
  if (
    key.role === 'identity' &&
    !/user|account|member|principal/i.test(first.class?.name ?? (isMissing ? closure.ir.name : ''))
  )
    return result;
  if (first.truth && !result.items && isLuckyStranger(visit, `${closure.ir.name} may give a stand-in for a stranger`))
    return result;
  const found =
    key.role === 'identity'
      ? { ...identity(visit, { indirect: true }), failure: { truth: !visit.caller.isMember, why: key.why } }
      : verified(visit, key, false);
  const { returnType } = closure.ir;
  if (!result.items)
    return returnType && lastName(returnType) === 'error' ? (found.failure as Term) : { ...found, class: first.class };
  const last = result.items.at(-1);
  const isFlag =
    typeof last?.constant === 'boolean' ||
    (last?.truth === undefined &&
      /\bbool\)\s*\{/.test(visit.world.lines(closure.file.path)[lineOf(closure.ir.at) - 1] ?? ''));
  return list([
    { ...found, class: first.class },
    ...result.items.slice(1, -1).map(() => found),
    isFlag ? found : (found.failure as Term),
  ]);
}

/** Where following a function left its answer open, what it was asked says more. */
export function sharpened(
  visit: Visit,
  result: Term,
  name: string,
  given: Term[],
  concernsCaller: boolean,
  self?: Term,
): Term {
  const [answer, failure] = result.items ?? [];
  // Go's `HasPermission(name) (bool, error)`.
  if (answer && failure && result.items?.length === 2 && visit.language === 'go' && isPredicateName(name)) {
    const sharp = sharpened(visit, answer, name, given, concernsCaller, self);
    return sharp === answer ? result : list([sharp, failure]);
  }
  const isVague = result.truth === undefined && !result.items && !result.callable;
  const isPrincipal = isPrincipalName(name) || (name === 'current' && /^(?:User|Account)$/.test(self?.label ?? ''));
  if (
    isPrincipal &&
    given.every(({ role }) => role === 'request') &&
    isVague &&
    !result.why?.some(isAboutCaller) &&
    result.role !== 'claim'
  )
    return { ...namedIdentity(visit, name), class: result.class };
  if (!concernsCaller) return result;
  const isGathered = isVague && !result.entries?.size && result.role !== 'privilege' && given.length === 0;
  if (isGathered && visit.caller.isMember && self?.role === 'identity' && GATHERS_RIGHTS.test(wordsOf(name)))
    return { role: 'privilege', label: name, truth: true };
  const tests = result.why ?? [];
  const asked = namesIn(given);
  const hasPrivilege = tests.some(({ kind }) => kind === 'privilege');
  const isPredicate =
    (hasPrivilege && !result.class && !result.role && !tests.some(({ kind }) => kind === 'setting')) ||
    isPredicateName(name);
  if (!isPredicate || result.items || tests.some(({ kind }) => kind === 'owner' || (kind === 'claim' && !hasPrivilege)))
    return result;
  if (!visit.caller.isMember) return isVague ? because(result, [visit.test('doubt')]) : result;
  if (isVague && result.isThreshold && !hasPrivilege) return earnedTest(visit, [name], true);
  const roles = given.find(({ role }) => role === 'privilege');
  if (isVague && roles?.input !== undefined && asked.length > 0) return earnedTest(visit, asked);
  if (isVague && tests.some(({ isEarned }) => isEarned)) return result;
  if (!isVague && !(hasPrivilege && asked.length > 0 && result.constant !== null)) return result;
  if (asked.length > 0 && (isVague || result.truth === false || asked.some((each) => visit.caller.granted.has(each))))
    return roleTest(visit, roles, asked);
  if (!isVague) return result;
  const inner = testsIn(visit, result).filter(({ kind }) => kind === 'privilege');
  const names = inner.flatMap((test) => test.names ?? []);
  // Whether the caller may have one record, which the request chooses, shows no role.
  if (names.length === 0 && given.some(({ input }) => input !== undefined)) return earnedTest(visit, [name], true);
  if (names.length === 0 && !NAMES_RIGHT.test(wordsOf(name))) return earnedTest(visit, [name], true);
  return privilegeTest(
    visit,
    names.length > 0 ? names : [name],
    names.length === 0 || inner.some(({ areNames }) => areNames),
  );
}
