// What stands between a request and its handler: one layer for each middleware, decorator, filter or rule.

import type { Closure, ProjectClass } from '../flow/values/values.js';
import type { Annotation } from '../ir/ir.js';
import { lineOf } from '../ir/position.js';
import { dottedName, lastName } from '../ir/walk.js';
import { wordsOf } from '../names/words.js';
import { argumentsFor } from './parameters.js';
import { type Call, callTerm } from './visit/calls.js';
import { evaluate } from './visit/expressions.js';
import { applyRule, doubt, doubtUnlessHarmless, guardByName, soundsLikeGuard } from './visit/guards.js';
import { isLucky, missesList } from './visit/guesses.js';
import { enter } from './visit/invocation.js';
import { methodOf } from './visit/members.js';
import { inScopeOf } from './visit/metadata.js';
import { refusalOf } from './visit/signals.js';
import { pick } from './visit/statements.js';
import { ANYTHING, bothTests, lastPart, NEXT, type Spot, type Term } from './visit/terms.js';
import type { Exit, Visit } from './visit/visit.js';
import type { World } from './world.js';

export interface Layer {
  spot: Spot;
  name: string;
  /** Leaves the visit on the paths that get past. It refuses by throwing, or through `runCode`. */
  run(visit: Visit): void;
}

/** How a layer's code lets a request go on. */
export type Style =
  /** It calls the next layer. */
  | 'next'
  /** It returns, and has not aborted the request. */
  | 'halt'
  /** It returns, and has written no refusal. */
  | 'silence'
  /** It returns no answer. */
  | 'value'
  /** It returns true. */
  | 'truth';

export function runCode(visit: Visit, { callable }: Term, style: Style, args?: Term[]): void {
  if (!callable || !visit.state) return;
  const { closure } = callable;
  const declared = visit.world.rules.declared(`${closure.owner?.name ?? ''}.${closure.ir.name}`);
  const call = { name: closure.ir.name, args: args ?? argumentsFor(visit, closure, style === 'next') };
  if (declared && applyRule(visit, declared, call.name, { ...call, args: [] })) return;
  for (const exit of enter(visit, callable, call)) {
    const passes = passesBy(style, exit);
    if (passes !== false) visit.passes.push({ ...exit.state, halt: passes ? exit.state.halt : undefined });
    if (passes !== true) noteStop(visit, exit, passes === undefined);
  }
  visit.state = undefined;
}

function passesBy(style: Style, { state, value }: Exit): boolean | undefined {
  if (style === 'next') return false;
  if (style === 'halt') return !state.isAborted;
  if (style === 'silence') return !state.halt;
  if (style === 'truth') return value.truth ?? (value.made || value.class ? true : undefined);
  if (value.constant === null || /\.(?:next|rewrite)$/.test(value.path ?? '')) return true;
  return value.truth === true || value.made || value.items || state.halt ? false : undefined;
}

function noteStop(visit: Visit, { state, value, tests, file, line }: Exit, isUndecided: boolean): void {
  if (state.halt?.length) return;
  visit.ending = { file, line };
  const why = isUndecided ? value.why?.map((test) => ({ ...test, undecided: true as const })) : value.why;
  const refusal = refusalOf(
    visit,
    'error',
    bothTests(bothTests(tests, why), isUndecided ? [] : state.left?.tests),
    false,
  );
  if (refusal)
    visit.refusals.push({
      ...refusal,
      ...(!isUndecided && state.left ? { file: state.left.file, line: state.left.line } : { file, line }),
    });
}

export function codeLayer(spot: Spot, term: Term, style: Style): Layer {
  return { spot, name: nameOf(term), run: (visit) => runCode(visit, term, style) };
}

/** The same layer, which a lucky caller does not meet. */
export function assumed(layer: Layer, why: string): Layer {
  return {
    ...layer,
    run(visit) {
      if (!isLucky(visit, `${layer.name} ${why}`)) layer.run(visit);
    },
  };
}

/** The first of these methods that the object has. */
export function runMethod(visit: Visit, holder: Term, names: readonly string[], style: Style): boolean {
  const self = holder.shape?.kind === 'class' ? visit.world.instance(holder.shape) : holder;
  const method = names.map((name) => methodOf(visit, self, name)).find(Boolean);
  if (method) runCode(visit, method, style);
  return method !== undefined;
}

export function nameOf({ callable, class: made, label, path, constant }: Term): string {
  const closure = callable?.closure;
  const maker = closure?.file.ir.functions[closure.ir.parent ?? 0];
  return closure?.ir.name || maker?.name || made?.name || label || lastPart(path) || String(constant ?? 'a function');
}

/** A guard from outside the project, by its rule or else its name. Gives whether either said anything. */
export function runLibraryGuard(visit: Visit, path: string, call: Partial<Call> = {}, mayDoubt = true): boolean {
  const name = lastPart(path);
  const whole = { args: [], ...call, name };
  const rule = visit.world.rules.find(path);
  if (rule) applyRule(visit, rule, name, whole);
  // In `basicauth.New`, the package says more than the function.
  const telling = /^(?:new|default|middleware|handler|create)(?:_with_config)?$/.test(wordsOf(name))
    ? lastPart(path.slice(0, -name.length - 1))
    : name;
  // Helmet's `referrerPolicy` is no policy of access.
  const isHarmless = visit.world.rules.isInHarmlessPackage(path) && /_policy$/.test(wordsOf(name));
  return rule !== undefined || isHarmless || guardByName(visit, telling, whole, mayDoubt);
}

/** A library's code that is handed the request before the handler is. It may stop anyone, unless it is known not to. */
export function runLibraryMiddleware(visit: Visit, path: string, call?: Partial<Call>): void {
  if (!runLibraryGuard(visit, path, call)) doubtUnlessHarmless(visit, path);
}

export function libraryLayer(spot: Spot, path: string, call?: Partial<Call>): Layer {
  return { spot, name: lastPart(path), run: (visit) => runLibraryMiddleware(visit, path, call) };
}

/** A function that takes a handler and gives another. */
export function runWrapper(visit: Visit, make: () => Term): void {
  visit.isWrapping = true;
  const wrapper = make();
  const isFunction = wrapper.callable || wrapper.class || wrapper.shape?.kind === 'class';
  const wrapped = isFunction ? callTerm(visit, wrapper, { name: nameOf(wrapper), args: [NEXT] }) : ANYTHING;
  visit.isWrapping = false;
  if (wrapped.callable) runCode(visit, wrapped, 'next');
  else if (wrapped.class) runMethod(visit, wrapped, ['__call__', 'ServeHTTP'], 'next');
}

/** A decorator as a value: the project's, a library's, or one that a library's function made. */
export function runDecorator(visit: Visit, term: Term): void {
  if (term.alternatives) withEachChoice(visit, term, (each) => runDecorator(visit, each));
  else if (term.callable || term.class || term.shape?.kind === 'class') runWrapper(visit, () => term);
  else if (term.path) runLibraryMiddleware(visit, term.path, term.made);
  else doubt(visit, `${nameOf(term)} was not found`);
}

export interface Marked {
  annotation: Annotation;
  /** The function in whose scope its arguments are read. */
  closure: Closure;
}

export function marksOf(closure: Closure | undefined): Marked[] {
  return closure?.ir.annotations?.map((annotation) => ({ annotation, closure })) ?? [];
}

/** Those of the class and of its parents, nearest first. */
export function marksOfClass(world: World, made: ProjectClass | undefined): Marked[] {
  return (made ? world.ancestry(made).classes : []).flatMap((owner) =>
    owner.parts.flatMap(({ file, ir, scope }) => {
      const top = world.closure(file, 0);
      return top ? (ir.annotations ?? []).map((annotation) => ({ annotation, closure: { ...top, scope, owner } })) : [];
    }),
  );
}

export function spotOf({ annotation, closure }: Marked): Spot {
  return { file: closure.file.path, line: lineOf(annotation.at) };
}

export function markName({ annotation }: Marked): string {
  return lastName(annotation.target);
}

export function argumentsOfMark(
  visit: Visit,
  { annotation, closure }: Marked,
): Required<Pick<Call, 'name' | 'args' | 'named'>> {
  return inScopeOf(visit, closure, () => {
    const values = annotation.args.map(({ name, value, spread }) => ({ name, spread, term: evaluate(visit, value) }));
    return {
      name: lastName(annotation.target),
      args: values.flatMap(({ name, spread, term }) => (name ? [] : spread ? (term.items ?? [term]) : [term])),
      named: new Map(values.flatMap(({ name, term }) => (name ? [[name, term] as const] : []))),
    };
  });
}

export function targetOf(visit: Visit, { annotation, closure }: Marked): Term {
  return inScopeOf(visit, closure, () => evaluate(visit, annotation.target));
}

/** An annotation that only a rule gives a meaning. */
export function annotationLayer(mark: Marked): Layer {
  const name = dottedName(mark.annotation.target);
  return {
    spot: spotOf(mark),
    name: markName(mark),
    run(visit) {
      const isOwn = targetOf(visit, mark).shape?.kind === 'class';
      if (!isOwn || visit.world.rules.declared(name)) runLibraryGuard(visit, name, argumentsOfMark(visit, mark), false);
    },
  };
}

/** Python's decorators, which are functions that wrap. */
export function decoratorLayer(mark: Marked): Layer {
  const { annotation, closure } = mark;
  const name = markName(mark);
  return {
    spot: spotOf(mark),
    name,
    run(visit) {
      const target = targetOf(visit, mark);
      const call = argumentsOfMark(visit, mark);
      const declared = visit.world.rules.declared(dottedName(annotation.target));
      if (declared) applyRule(visit, declared, name, call);
      else if (name === 'method_decorator') runDecorators(visit, call.args[0]);
      else if (target.alternatives && annotation.args.length === 0) runDecorator(visit, target);
      else if (target.callable || target.shape?.kind === 'class') {
        const written = visit.world.lines(closure.file.path)[lineOf(annotation.at) - 1] ?? '';
        const isCalled = annotation.args.length > 0 || written.includes(`${name}(`);
        runWrapper(visit, () => (isCalled ? callTerm(visit, target, call) : target));
      } else if (target.class) runDecorator(visit, target);
      else runLibraryMiddleware(visit, target.path ?? dottedName(annotation.target), target.made ?? call);
    },
  };
}

/** A function that a Python handler calls has its own guards. */
export function runGuardingDecorators(visit: Visit, closure: Closure): void {
  const isGuard = (mark: Marked): boolean =>
    soundsLikeGuard(markName(mark)) ||
    /^(?:signed_in|restricted|passes_test)$/.test(visit.world.rules.find(markName(mark))?.is ?? '');
  for (const mark of visit.inHandler ? marksOf(closure).filter(isGuard) : [])
    inTurn(visit, () => decoratorLayer(mark).run(visit));
}

/** One decorator or a list of them, within one layer. */
export function runDecorators(visit: Visit, given: Term | undefined): void {
  if (given && missesList(visit, given)) return;
  for (const term of given?.items ?? (given ? [given] : [])) {
    // Each one's checks are counted apart, though all of them are attached at one place.
    visit.layersEntered++;
    inTurn(visit, () => runDecorator(visit, term));
  }
}

/** Start-up chose one of several guards, as in `isPrivate ? requireUser : allowAll`, so each of them is tried. */
export function withEachChoice(visit: Visit, { alternatives = [], ...first }: Term, run: (term: Term) => void): void {
  const [second, ...others] = alternatives;
  const trying = (work: () => void) => (): Term => {
    inTurn(visit, work);
    return ANYTHING;
  };
  if (!second) run(first);
  else
    pick(
      visit,
      { role: 'setting' },
      trying(() => run(first)),
      trying(() => withEachChoice(visit, { ...second, alternatives: others }, run)),
    );
}

/** Runs one of several guards of a layer, and goes on from the paths that got past it. */
export function inTurn(visit: Visit, work: () => void): void {
  if (!visit.state) return;
  const { passes } = visit;
  visit.passes = [];
  work();
  visit.state = visit.merged([visit.state, ...visit.passes]);
  visit.passes = passes;
}
