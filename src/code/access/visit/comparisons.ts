// Tests on values. A caller without a role has none of them, and a stranger knows no secret.

import { wordsOf } from '../../names/words.js';
import { isSteered } from './guesses.js';
import {
  earnedTest,
  header,
  isCommonField,
  parameter,
  privilegeTest,
  roleTest,
  sent,
  sessionField,
  signedInTest,
} from './identity.js';
import { modeIsNone } from './switches.js';
import {
  because,
  bothTests,
  changed,
  constant,
  isAboutCaller,
  isCallers,
  isSent,
  madeFrom,
  NO_TESTS,
  namesIn,
  type Term,
  type Test,
  testsOf,
  textIn,
} from './terms.js';
import type { Visit } from './visit.js';

/** Texts that anyone can guess. Any other that a credential must equal is a secret, if a poorly kept one. */
const GUESSABLE = /^(?:bearer|basic|token|jwt|true|yes|ok|1|admin|user|null|undefined)?\s*$/i;
const OWNER_FIELD = /^(?:user|owner|creator|author)_id$|_by$/;
const NOT_AN_OWNER = /password|hash|secret|token|version|otp|code|status|state|expir|_at$|lang|theme|time/;

/** What a branch on the value depends on. */
export function testsIn(visit: Visit, { why = NO_TESTS, truth, input, role, isVerbatim }: Term): readonly Test[] {
  if (truth !== undefined) return why;
  visit.derivedTests += Number(role === 'derived');
  const own = why.map((test): Test => (test.undecided ? test : { ...test, undecided: true }));
  if (role === 'setting') return bothTests(own, [visit.test('setting')]);
  return input === undefined ? own : bothTests(own, [visit.test('input', isVerbatim && { names: [input] })]);
}

export function negated(visit: Visit, value: Term): Term {
  const { truth, why } = value.isClaim && value.input !== 'role' ? sent(visit, 'claim', value.input ?? '') : value;
  return truth === undefined ? { why: testsIn(visit, value) } : because(constant(!truth), why);
}

function undecided(left: Term, right: Term): Term {
  const made = because(madeFrom([left, right]), testsOf([left, right]));
  const isClients = [left, right].every((term) => term.isVerbatim || term.constant !== undefined);
  return isClients ? changed(made, { isVerbatim: true }) : made;
}

export function compare(visit: Visit, left: Term, right: Term): Term {
  const isNone = modeIsNone(visit, left, right) ?? modeIsNone(visit, right, left);
  if (isNone) return isNone;
  const why = testsOf([left, right]);
  if (left.constant !== undefined && right.constant !== undefined)
    return because(constant(left.constant === right.constant || (!left.constant && !right.constant)), why);
  const [several, one] = left.among ? [left, right] : [right, left];
  if (one.constant && several.among?.every((each) => each !== one.constant)) return because(constant(false), why);
  const isFirst =
    isSent(left) || (!isSent(right) && (isCallers(left) || (!isCallers(right) && left.constant === undefined)));
  const [value, other] = isFirst ? [left, right] : [right, left];
  const isEmpty = other.constant !== undefined && (!other.constant || other.constant === 'undefined');
  if (isEmpty && value.role === 'privilege' && other.constant === 0) return privilegeTest(visit, [`${value.label} 0`]);
  if (isEmpty) return negated(visit, value);
  if (value.isClaim && /^(?:true|1|yes|\w*admin\w*)$/i.test(String(other.constant)))
    return sentEquals(visit, sent(visit, 'claim', value.input ?? ''), other);
  if (other.constant === true || (other.constant === 1 && value.why?.at(-1)?.kind === 'privilege'))
    return { ...value, role: value.role === 'setting' ? value.role : undefined };
  if (isSent(value)) return sentEquals(visit, value, other);
  if (
    value.label === 'method' &&
    /^(?:OPTIONS|HEAD)$/i.test(textIn(other) ?? other.label?.replace(/^Method/, '') ?? '')
  )
    return constant(false);
  const verb = /(?:\.Method|Method\.)(Get|Post|Put|Patch|Delete|Head|Options)$/i.exec(value.path ?? '')?.[1];
  if (verb && textIn(other)) return constant(verb.toUpperCase() === other.constant);
  if (isSharedSecret(value, other) || isSharedSecret(other, value))
    return { why: [visit.test('doubt', { note: 'compares what the client sends with a secret' })] };
  if (!isCallers(value))
    return value.truth === false && other.truth ? because(constant(false), why) : undecided(value, other);
  if (/anonymous/i.test(textIn(other) ?? other.label ?? '')) return because(constant(!visit.caller.isMember), why);
  if (!visit.caller.isMember) return value.truth === false ? because(constant(false), why) : undecided(value, other);
  const names = namesIn([other]);
  if (value.role === 'privilege')
    return roleTest(visit, value, names.length > 0 ? names : [value.label ?? 'a role'], names.length === 0);
  const field = wordsOf(value.label ?? '');
  if (other.role === 'setting' && value.role === 'identity' && !OWNER_FIELD.test(wordsOf(other.label ?? '')))
    return privilegeTest(visit, [other.label ?? 'a configured user'], true);
  if (names.length > 0) return value.role === 'identity' ? privilegeTest(visit, names) : undecided(value, other);
  return NOT_AN_OWNER.test(field) || other.role === 'identity'
    ? undecided(value, other)
    : ownerTest(visit, value, other);
}

/** One secret for the whole route, unlike that of a link to one record. */
function isSharedSecret({ isVerbatim, input = '' }: Term, held: Term): boolean {
  return isVerbatim === true && /^(?:\w*secret|token)$/i.test(input) && held.input === undefined && !isCallers(held);
}

function ownerTest(visit: Visit, caller: Term, other: Term): Term {
  if (
    caller.role !== 'identity' &&
    !/(?:^|_)(?:id|uid|pk|org\w*|tenant|team|company|account)$/.test(wordsOf(caller.label ?? ''))
  )
    return undecided(caller, other);
  visit.seen.relation = true;
  const why = [visit.test('owner', { chosenBy: other.input })];
  return visit.failsHere ? { truth: false, why } : { role: 'derived', input: other.input, why };
}

function sentEquals(visit: Visit, value: Term, other: Term): Term {
  const { why, truth } = value;
  if (truth === false) return because(constant(false), why);
  const text = other.constant === undefined ? undefined : String(other.constant);
  const isSecret =
    value.role === 'credential' &&
    !isSent(other) &&
    other.input === undefined &&
    (text === undefined || !GUESSABLE.test(text));
  if (typeof other.constant === 'number' || !isSecret) return { why };
  visit.verifications++;
  return because(constant(visit.caller.isMember), why);
}

/** Whether this line, or the one that called it, does. */
function speaksOfRoles({ world, frame }: Visit): boolean {
  return [frame, frame.caller].some(
    (each) => each && /role|permission/i.test(world.lines(each.closure.file.path)[each.line - 1] ?? ''),
  );
}

export function contains(visit: Visit, holder: Term, item: Term): Term {
  const text = textIn(item);
  if (holder.role === 'session') return { ...sessionField(visit, text ?? item.label), role: undefined };
  if (holder.role === 'headers') return { ...header(visit, text ?? item.label), role: undefined };
  if (holder.role === 'parameters' && text) return { ...parameter(visit, text), role: undefined, isClaim: undefined };
  if (isSent(holder)) return { truth: holder.truth, why: holder.why };
  if (text !== undefined && isSteered(visit, holder)) return { input: '' };
  if (textIn(holder) !== undefined && text !== undefined) return constant((textIn(holder) as string).includes(text));
  // A member's token gives no `error`, which is no role either.
  if (holder.role === 'identity' && visit.caller.isMember && /^err(?:or)?$/.test(text ?? '')) return constant(false);
  if (holder.role === 'identity' && text && isCommonField(text)) return signedInTest(visit);
  if (isCallers(holder) && (holder.role === 'privilege' || !visit.caller.isMember || text)) {
    if (holder.role === 'derived' && holder.truth !== false) return undecided(holder, item);
    const names = namesIn([item]);
    return roleTest(visit, holder, names.length > 0 ? names : [holder.label ?? 'a role'], names.length === 0);
  }
  if (isCallers(holder) && item.input === undefined && speaksOfRoles(visit)) return earnedTest(visit, ['a role'], true);
  if (isCallers(holder)) return ownerTest(visit, { role: 'identity' }, item);
  const keys =
    holder.items ?? (holder.shape || holder.entries ? [...visit.world.entries(holder).keys()].map(constant) : []);
  if (keys.length === 0)
    return item.role
      ? compare(
          visit,
          item,
          holder.items
            ? {}
            : { ...holder, truth: undefined, label: item.role === 'privilege' ? holder.label : undefined },
        )
      : undecided(holder, item);
  if (item.role === 'privilege' && namesIn(keys).length > 0) return roleTest(visit, item, namesIn(keys));
  if (isSent(item) && !holder.items) return compare(visit, item, {});
  return anyOf(
    visit,
    keys.map((each) => compare(visit, item, each)),
  );
}

export function anyOf(visit: Visit, results: readonly Term[]): Term {
  const truths = results.map(({ truth }) => truth);
  const why = results.reduce((all, result) => bothTests(all, testsIn(visit, result)), NO_TESTS);
  if (truths.includes(true)) return because(constant(true), why);
  return truths.includes(undefined) ? { why } : because(constant(false), why);
}

/** `<`, `>` and their kin, and arithmetic. */
export function order(visit: Visit, operator: string, left: Term, right: Term): Term {
  const isOrder = /^[<>]/.test(operator);
  const [first, second] = [left, right].map((term) =>
    term.truth === false && term.why?.some(isAboutCaller) ? 0 : term.constant,
  );
  const why = testsOf([left, right]);
  if (isOrder && typeof first === 'number' && typeof second === 'number') {
    const holds = first === second ? operator.endsWith('=') : first < second === operator.startsWith('<');
    return because(constant(holds), why);
  }
  if (operator === '-' && typeof first === 'number' && typeof second === 'number')
    return because(constant(first - second), why);
  const rank = [left, right].find(({ role }) => role === 'privilege');
  const other = rank === left ? right : left;
  if (rank && (isOrder || operator === 'other')) {
    const [least] = namesIn([other]);
    const test = roleTest(
      visit,
      rank,
      [least === undefined ? `${rank.label}` : /^\d/.test(least) ? `${rank.label} ${least}` : least],
      least === undefined,
    );
    return isOrder && operator.startsWith('<') === (rank === left) ? negated(visit, test) : test;
  }
  // The count of something that a test decides, as in `roles.filter(…).length > 0`.
  const counted = [left, right].find(
    (term) => term.truth === true && term.constant === undefined && term.why?.some(isAboutCaller),
  );
  const bound = counted === left ? right : left;
  if (isOrder && counted && bound.constant === 0)
    return because(constant(operator.startsWith('>') === (counted === left)), why);
  if (isOrder && [left, right].some(({ role }) => role === 'derived'))
    return { ...undecided(left, right), isThreshold: true };
  return [left, right].find((term) => isSent(term) && !isOrder) ?? undecided(left, right);
}
