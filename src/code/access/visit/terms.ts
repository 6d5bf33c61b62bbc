// What a visit knows of a value. Its facets are independent: an instance of the project's `User` may also be the caller.
import type { Closure, ProjectClass, Shape } from '../../flow/values/values.js';
import type { Annotation, Primitive } from '../../ir/ir.js';

export interface Spot {
  file: string;
  line: number;
}

/** Something on which a branch depends. */
export interface Test extends Spot {
  /** `input` and `setting` are not about the caller. `doubt` may be. */
  kind: 'presence' | 'privilege' | 'owner' | 'claim' | 'doubt' | 'input' | 'setting';
  /** For `privilege`: any one of these passes it. For `claim` and `input`: what the client sets. */
  names?: string[];
  areNames?: true;
  /** For `owner`: the input that chooses the record. */
  chosenBy?: string;
  /** It tests a record that was looked up for the caller, or only sends signed-in callers elsewhere. */
  indirect?: true;
  /** Both of its outcomes were followed. */
  undecided?: true;
  /** For `privilege`: it goes with a record, a token or a score, so a member with no role may pass it. */
  isEarned?: true;
  note?: string;
}

export type Role =
  /** Calling it lets the request go on. */
  | 'next'
  /** The request, the response, or a context that holds them. */
  | 'request'
  | 'session'
  | 'headers'
  | 'parameters'
  /** A token or key that the client sends, and cannot make up. */
  | 'credential'
  /** Something that the client says of itself, such as a `role` cookie. */
  | 'claim'
  | 'identity'
  /** The caller's roles or permissions. */
  | 'privilege'
  /** Made from the caller's identity. */
  | 'derived'
  | 'setting';

export interface Variables {
  id: number;
  /** Each name's key in the store. */
  names: Map<string, string>;
  parent: Variables | undefined;
  self: Term | undefined;
  isCaptured: boolean;
}

export interface Callable {
  closure: Closure;
  /** For a function that was made during the visit. */
  variables?: Variables;
  self?: Term;
}

export interface Term {
  constant?: Primitive;
  /** It is one of these constants, as a function's result is that names one of several outcomes. */
  among?: readonly Primitive[];
  truth?: boolean;
  role?: Role;
  /** The name of the input that it is made from. */
  input?: string;
  /** The client alone decides it, as it does not a record that its input finds. */
  isVerbatim?: true;
  /** It is a parameter with a name such as `admin` or `role`. */
  isClaim?: true;
  /** It is kept in the session under a name that says nothing. It is the caller's if a user is looked up by it. */
  isFromSession?: true;
  /** It is the caller's on some paths only. */
  isOptional?: true;
  /** It holds a number of the caller's, such as karma, against a bound. */
  isThreshold?: true;
  /** It is a list of start-up, which on other paths or with other settings has other items. */
  isOneOfMany?: true;
  /** It is the request's path, and the client chooses its end: a parameter, or the query. */
  hasOpenEnd?: true;
  /** Finding what it means took too many steps, so it may be a guard. */
  isOutOfReach?: true;
  /** A library's dotted name. */
  path?: string;
  /** The name under which it was last read. */
  label?: string;
  /** A module, class or object of start-up. */
  shape?: Shape;
  /** It is an instance of this. */
  class?: ProjectClass;
  callable?: Callable;
  /** On other paths, or with other settings, it is one of these functions. */
  alternatives?: readonly Term[];
  items?: Term[];
  entries?: ReadonlyMap<string, Term>;
  /** The call of a library that made it. */
  made?: { args: Term[]; named: ReadonlyMap<string, Term>; receiver?: Term };
  /** Its fields are stored under this. */
  key?: string;
  /** The source of a regular expression. */
  pattern?: string;
  /** It stands for the handler or its class, on which a guard may look for these. */
  annotations?: { annotation: Annotation; closure: Closure }[];
  /** It is a promise's `resolve` or `reject`. */
  settle?(value: Term | undefined): void;
  /** The error that goes with it, where a call gives both. */
  failure?: Term;
  why?: readonly Test[];
}

export const ANYTHING: Term = {};
export const NO_TESTS: readonly Test[] = [];
export const NO_TERMS: ReadonlyMap<string, Term> = new Map();
export const NIL = constant(null);
export const REQUEST: Term = { role: 'request', key: 'request', truth: true };
export const NEXT: Term = { role: 'next', truth: true };

/** A copy with some facets changed. On hot paths this is several times faster than a spread that adds a field. */
export function changed(term: Term, facets: Term): Term {
  const copy: Term = {};
  return Object.assign(copy, term, facets);
}

export function constant(value: Primitive): Term {
  return { constant: value, truth: Boolean(value) };
}

export function list(items: Term[]): Term {
  return items.length > 0 ? { items, truth: true } : { items };
}

export function textIn(term: Term | undefined): string | undefined {
  return typeof term?.constant === 'string' ? term.constant : undefined;
}

export function lastPart(path: string | undefined): string {
  return path?.slice(Math.max(path.lastIndexOf('.'), path.lastIndexOf('/')) + 1) ?? '';
}

/** The terms, and those in their lists and maps. */
export function flatten(terms: Iterable<Term>, depth = 3): Term[] {
  const all: Term[] = [];
  for (const term of terms) {
    const inner = term.items ?? term.entries?.values();
    if (inner && depth > 0) all.push(...flatten(inner, depth - 1));
    else all.push(term);
  }
  return all;
}

/** Roles or permissions as they are written: texts, and the names of constants that are not texts. */
export function namesIn(terms: Iterable<Term>): string[] {
  return flatten(terms).flatMap((term) => {
    if (term.role || term.input !== undefined || term.callable) return [];
    if (typeof term.constant === 'string') return term.constant || [];
    if (typeof term.constant === 'number')
      return /^[A-Z]/.test(term.label ?? '') ? (term.label as string) : String(term.constant);
    const isNamedConstant =
      term.constant === undefined && term.shape?.kind !== 'class' && /^[A-Z]/.test(term.label ?? '');
    return isNamedConstant ? (term.label as string) : [];
  });
}

export function isAboutCaller({ kind }: Test): boolean {
  return kind !== 'input' && kind !== 'setting';
}

export function dependsOnSetting(tests: readonly Test[]): boolean {
  return tests.some(({ kind }) => kind === 'setting');
}

export function isCallers({ role }: Term): boolean {
  return role === 'identity' || role === 'privilege' || role === 'derived';
}

export function isAlwaysCallers(term: Term): boolean {
  return isCallers(term) && !term.isOptional;
}

/** Whether this is a Go function that makes an error of a text. What it gives is never nil. */
export function isPlainError(path: string | undefined): boolean {
  return path !== undefined && /(?:^|\/)(?:errors\.(?:New|Errorf)|fmt\.Errorf)$/.test(path);
}

export function isSent({ role }: Term): boolean {
  return role === 'credential' || role === 'claim';
}

const MAX_TESTS = 12;

export function bothTests(left: readonly Test[] = NO_TESTS, right: readonly Test[] = NO_TESTS): readonly Test[] {
  if (left === right || right.length === 0) return left;
  if (left.length === 0) return right;
  const isNew = (test: Test): boolean =>
    !left.some(
      (old) =>
        old.line === test.line &&
        old.kind === test.kind &&
        (old.names === test.names || old.names?.join() === test.names?.join()),
    );
  const added = right.filter(isNew);
  if (added.length === 0) return left;
  const all = [...left, ...added];
  if (all.length <= MAX_TESTS) return all;
  const others = ['input', 'setting'].flatMap((kind) => all.findLast((test) => test.kind === kind) ?? []);
  return [...all.filter(isAboutCaller).slice(-MAX_TESTS), ...others];
}

export function because(term: Term, tests: readonly Test[] | undefined): Term {
  const why = bothTests(term.why, tests);
  return why.length === 0 || why === term.why ? term : changed(term, { why });
}

export function testsOf(terms: readonly Term[]): readonly Test[] {
  return terms.reduce((all, { why }) => bothTests(all, why), NO_TESTS);
}

/** A value made from these, in a way that is not known. */
export function madeFrom(terms: readonly Term[]): Term {
  const all = flatten(terms);
  const input = all.find((term) => term.input !== undefined)?.input;
  const role = all.some(isCallers) ? 'derived' : all.some((term) => term.role === 'setting') ? 'setting' : undefined;
  if (role === 'derived' && !all.some(isAlwaysCallers)) return { input, role, isOptional: true };
  return input === undefined && !role ? ANYTHING : { input, role };
}

const BY_WEIGHT: (Role | undefined)[] = ['next', 'request', 'identity', 'privilege', 'credential', 'claim', 'session'];

function weightOf(term: Term): number {
  const rank = BY_WEIGHT.indexOf(term.role);
  if (rank >= 0) return 20 - rank;
  return term.callable || term.class || term.shape || term.entries
    ? 3
    : term.role
      ? 2
      : Number(term.constant === undefined);
}

const MAX_OUTCOMES = 8;

function amongBoth(left: Term, right: Term): Primitive[] | undefined {
  const outcomesOf = (term: Term) => (term.constant === undefined ? term.among : [term.constant]);
  const first = outcomesOf(left);
  const second = first && outcomesOf(right);
  if (!first || !second) return undefined;
  const all = [...new Set([...first, ...second])];
  return all.length > 1 && all.length <= MAX_OUTCOMES ? all : undefined;
}

function alternativesOf(first: Term, second: Term): readonly Term[] | undefined {
  if (!first.callable) return first.alternatives;
  const known = [first, ...(first.alternatives ?? [])];
  const added = [{ ...second, alternatives: undefined }, ...(second.alternatives ?? [])].filter(
    ({ callable }) => callable && known.every((each) => each.callable?.closure.ir !== callable.closure.ir),
  );
  return added.length > 0 ? [...known.slice(1), ...added].slice(0, MAX_OUTCOMES) : first.alternatives;
}

/** A signed-in caller's identity is taken to be found, so the paths on which its look-up fails add nothing. */
export function join(left: Term, right: Term): Term {
  if (left === right) return left;
  const [first, second] = weightOf(left) >= weightOf(right) ? [left, right] : [right, left];
  const why = bothTests(left.why, right.why);
  const isFound = (term: Term | undefined): boolean =>
    term?.truth === true && (term.role === 'identity' || term.role === 'credential');
  if (isFound(first) && (second.truth === false || second.constant !== undefined))
    return /(?:id|pk)$/i.test(first.label ?? '') ? { ...first, isOptional: true } : first;
  const { items } = second;
  if (items && first.items?.length === items.length) {
    const found = [first, second].filter((term) => isFound(term.items?.[0]));
    if (found.length === 1) return found[0] as Term;
    return { items: first.items.map((item, index) => join(item, items[index] as Term)), why };
  }
  const others = second.entries;
  const entries = first.entries && new Map(first.entries);
  for (const name of entries && others ? new Set([...entries.keys(), ...others.keys()]) : [])
    entries?.set(name, join(entries.get(name) ?? NIL, others?.get(name) ?? NIL));
  return changed(first, {
    constant: left.constant === right.constant ? left.constant : undefined,
    isOptional: (isCallers(first) && !(isAlwaysCallers(first) && isAlwaysCallers(second))) || undefined,
    among: amongBoth(left, right),
    alternatives: alternativesOf(first, second),
    truth: left.truth === right.truth ? left.truth : undefined,
    input: left.input ?? right.input,
    items: undefined,
    entries: others || second.constant === null ? entries : undefined,
    failure: first.failure && second.failure ? join(first.failure, second.failure) : first.failure,
    why,
  });
}
