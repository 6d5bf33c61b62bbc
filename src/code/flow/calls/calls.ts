// Calling the project's own functions.

import { contentOf } from '../../inventory/facts.js';
import type { Parameter } from '../../ir/ir.js';
import { lineOf } from '../../ir/position.js';
import { lastName } from '../../ir/walk.js';
import { MAX_CALL_TARGETS } from '../../limits.js';
import { assign, evaluate } from '../interpreter/expressions.js';
import { madeToLast } from '../interpreter/settings.js';
import { runBody } from '../interpreter/statements.js';
import { applyUserRules } from '../libraries/library.js';
import { sourceValue } from '../libraries/library-symbols.js';
import { applyType, typeIn } from '../resolution/types.js';
import { pastOwnFilter, pastUnjudgedCall } from '../sinks/possible-defences.js';
import { endOfDetour } from '../state/detours.js';
import { changeBy, doubtValue } from '../state/effects.js';
import { read } from '../state/heap.js';
import type { Frame, Machine } from '../state/machine.js';
import { carriesInput, isCallback, reachOf } from '../state/reach.js';
import {
  addContent,
  deepMarksOfAll,
  elementOf,
  fieldsOf,
  isMarked,
  knownItems,
  listValue,
  newList,
  openUp,
  REST,
  UNFOLLOWED,
} from '../values/containers.js';
import { stored } from '../values/copies.js';
import { promiseOf } from '../values/facts.js';
import { isInput, stepped, TRAIT, withTraits } from '../values/marks.js';
import {
  addMarks,
  type Closure,
  isNull,
  isPrimitive,
  isText,
  join,
  joinAll,
  NOTHING,
  NULL,
  objectsOf,
  opaque,
  pieceOf,
  SOME_CONSTANT,
  shaped,
  type Value,
  whereSet,
  withMarks,
} from '../values/values.js';
import { callAdvised } from './advice.js';
import { argumentsOf, type Call, unknownResult } from './call.js';
import { runCallbacks } from './callbacks.js';
import { callDeferred } from './deferred.js';

/** Calls whichever of the functions fit the call. With `always`, however deep the stack is. */
export function callClosures(machine: Machine, candidates: readonly Closure[], call: Call, always = false): Value {
  const closures = candidates.length > 1 ? bestOverloads(candidates, call) : candidates;
  return machine.branch(closures, (closure) => {
    if (closures.indexOf(closure) >= MAX_CALL_TARGETS) return notFollowed(machine, closure, call, 'too many');
    const now = (): Value =>
      callAdvised(machine, closure, call, (given) => callClosure(machine, closure, given, always));
    const isDeferred = closure.ir.generator || (closure.ir.async && call.syntax && !call.syntax.awaited);
    const run = isDeferred && !machine.wiring && !always ? () => callDeferred(machine, closure, call.args, now) : now;
    const result = machine.rules.hasUserRules && !call.isRoot ? applyUserRules(machine, closure, call, run) : run();
    return closure.ir.async && !call.syntax?.awaited ? promiseOf(result) : result;
  });
}

function bestOverloads(closures: readonly Closure[], call: Call): readonly Closure[] {
  const count = call.args.length + call.named.size;
  const isOverloaded = (closure: Closure): boolean =>
    closures.some(
      (other) =>
        other !== closure &&
        other.owner !== undefined &&
        other.owner === closure.owner &&
        other.ir.name === closure.ir.name,
    );
  const fits = ({ ir: { parameters } }: Closure): boolean =>
    count >= parameters.filter((parameter) => !parameter.default && !parameter.rest).length &&
    (count <= parameters.length || parameters.some(({ rest }) => rest));
  const fitting = closures.filter((closure) => !isOverloaded(closure) || call.rest || fits(closure));
  const suiting = fitting.filter((closure) => !isOverloaded(closure) || suitsTypes(closure, call));
  return [suiting, fitting].find((found) => found.length > 0) ?? closures;
}

const TEXT_TYPE = /^(String|CharSequence|Char|char|Character)$/;
const NUMBER_TYPE = /^(int|long|short|float|double|Integer|Long|Double|Number|Int64)$/;

/** Tells overloads apart where an argument is plainly text or a number. */
function suitsTypes({ ir }: Closure, { args }: Call): boolean {
  return ir.parameters.every(({ type, rest }, position) => {
    const { shapes = [], marks = [] } = args[position] ?? {};
    if (!type || rest || shapes.length === 0) return true;
    const name = lastName(type);
    if (shapes.every(isText)) return TEXT_TYPE.test(name);
    if (!shapes.every(isPrimitive) || !marks.some(isInput)) return true;
    if (marks.every(({ traits }) => traits & TRAIT.number)) return NUMBER_TYPE.test(name);
    return !NUMBER_TYPE.test(name) && !/^(File|Path|InputStream|Stream|Reader)$/.test(name);
  });
}

function callClosure(machine: Machine, closure: Closure, given: Call, always: boolean): Value {
  const { frame: caller, recorder, heap, summaries } = machine;
  const id = closure.file.functionId(closure.index);
  if (caller.depth > 0) recorder.edge(caller.file.functionId(caller.index), id);

  // `Parent.method(self, x)` names its receiver.
  const unbound = closure.ir.explicitThis && !closure.ir.static && closure.self?.shapes[0]?.kind === 'class';
  const self = (unbound ? given.args[0] : (closure.self ?? given.receiver)) ?? NULL;
  const passed = (value: Value): Value => {
    const note = (): string => `passed to ${closure.ir.name || 'a callback'}`;
    return caller.depth === 0 ? value : withMarks(value, stepped(value.marks, given.file, given.at, note));
  };
  const named =
    given.named.size > 0 ? new Map([...given.named].map(([name, value]) => [name, passed(value)])) : given.named;
  const call = {
    ...given,
    receiver: self,
    args: (unbound ? given.args.slice(1) : blockArguments(machine, closure, given)).map(passed),
    named,
  };
  const operands = [self, ...argumentsOf(call)];

  const isNested = isCallback(closure);
  const idle = always ? 0 : reachOf(machine, closure, operands, isNested);
  if (typeof idle === 'string') return notFollowed(machine, closure, call, idle);
  const detourEnd = always || isNested ? caller.detourEnd : endOfDetour(machine, closure, operands);
  if (detourEnd === 'past') return notFollowed(machine, closure, call, 'idle');
  const repeat = always || isNested ? undefined : machine.repeats.find(machine, closure, operands);
  if (repeat?.outline) return notFollowed(machine, closure, call, 'idle', repeat.outline);

  const reusable = call.named.size === 0 && !machine.wiring;
  const known = reusable ? summaries.apply(closure, operands, machine.assured.value) : undefined;
  if (known) return known;

  const start = heap.checkpoint();
  const summary = summaries.begin(closure, operands, machine.assured.value, start.time);
  const { stepsLeft } = machine;
  const { inputHits } = recorder;
  const routeChanges = machine.tries?.changes() ?? 0;
  recorder.ran.add(id);
  machine.root.ran?.add(closure.ir);
  const scope = heap.scope(closure.file, closure.scope, closure.owner);
  if (!closure.ir.lexicalThis && !self.shapes.every(isNull)) heap.set(scope, 'this', self);
  const result = machine.inFrame(closure.file, closure.index, scope, idle, (frame) => {
    frame.detourEnd = detourEnd;
    bindParameters(machine, call);
    if (!closure.ir.generator) return pastOwnFilter(closure, typedResult(machine, closure, runBody(machine)));
    frame.yields = newList(machine, []);
    runBody(machine);
    machine.live = true;
    return shaped(frame.yields);
  });
  heap.forgetNewborn(start);
  if (!isNested) machine.tries?.note(closure.ir, stepsLeft - machine.stepsLeft, routeChanges);
  if (isNested) recorder.finished.add(id);
  if (closure.ir.annotations?.some(({ target }) => /cache|memo/i.test(lastName(target)))) madeToLast(machine, result);
  // Each caller that brings input to a sink is a path of its own, so such a call is never answered from memory.
  const reachedSink = recorder.inputHits !== inputHits;
  if (!reachedSink) repeat?.note(result, stepsLeft - machine.stepsLeft, start);
  const writesBack = machine.live && copyBack(machine, closure, call, scope);
  if (reusable && !reachedSink && machine.live && !writesBack && machine.assured.value === summary.assured)
    summaries.finish(summary, result);
  return result;
}

/** A block with several parameters takes one list apart. */
function blockArguments(machine: Machine, { ir, file }: Closure, { args }: Call): Value[] {
  const [only] = args;
  const isBlock = file.language.semantics.callbacksGet === 'pairs' && ir.lexicalThis && !ir.name;
  if (!isBlock || !only || args.length > 1 || ir.parameters.length < 2) return args;
  return knownItems(only) ?? ir.parameters.map(() => joinAll([only, elementOf(machine, only), NULL]));
}

const BOUNDS = {
  'too deep': 'calls are nested too deep for the steps that are left',
  'too many': `the call has more than ${MAX_CALL_TARGETS} targets`,
  idle: undefined,
};

/** The callee is analysed on its own instead. Here it acts as a library function would. */
function notFollowed(machine: Machine, closure: Closure, call: Call, why: keyof typeof BOUNDS, outline?: Value): Value {
  const { recorder, heap, program } = machine;
  const values = argumentsOf(call);
  const marks = deepMarksOfAll(values, 3);
  const name = `${closure.ir.name || 'a function'}()`;
  const receivers = objectsOf(call.receiver).filter(({ form, open }) => form === 'instance' && !open);
  const isGiven = marks.length > 0 || receivers.some((receiver) => isMarked([shaped(receiver)], 2));
  if (isGiven && (machine.root.isFar !== 'test' || marks.some(isInput)))
    recorder.cut.add(closure.file.functionId(closure.index));
  if (BOUNDS[why] && values.some(carriesInput) && !machine.wiring) {
    const reason = `input is not followed into ${name}: ${BOUNDS[why]}`;
    recorder.blindSpot({ file: call.file, line: lineOf(call.at), kind: 'bound', reason });
  }

  const what = `${name}, which was not followed`;
  const result = addMarks(
    withMarks(outline ?? SOME_CONSTANT, pastUnjudgedCall(machine, call, outline?.marks ?? marks, true)),
    withTraits([unknownResult(what, call)], TRAIT.bounded),
  );
  if (machine.wiring) {
    for (const object of [...receivers, ...values.flatMap(objectsOf)])
      if (!heap.isShared(object) && fieldsOf(object).length === 0) openUp(machine, object, what);
  } else {
    const setsAnyField = closure.file.facts.mutated.includes(contentOf('this'));
    const change = changeBy(call, what, TRAIT.bounded, (field) => setsAnyField || program.isMutated(field));
    for (const object of [...receivers, ...values.flatMap(objectsOf)]) {
      if (object.form !== 'instance' || object.open || heap.isShared(object)) continue;
      if (setsAnyField && receivers.includes(object)) addContent(machine, object, change.doubt);
      else if (!read(object, UNFOLLOWED)) heap.set(object, UNFOLLOWED, NULL);
    }
    for (const value of [...(call.receiver ? [call.receiver] : []), ...values]) doubtValue(machine, value, change);
    for (const [position, { byReference }] of closure.ir.parameters.entries()) {
      const target = byReference ? call.syntax?.args[position]?.value : undefined;
      if (target) assign(machine, target, join(call.args[position] ?? NULL, change.doubt));
    }
    runCallbacks(machine, call, opaque(result.marks));
  }
  return typedResult(machine, closure, result);
}

function typedResult(machine: Machine, closure: Closure, result: Value): Value {
  const { returnType } = closure.ir;
  if (!returnType || !machine.live || result.shapes.every((shape) => shape.kind === 'constant' || isText(shape)))
    return result;
  return applyType(machine, typeIn(machine, closure, returnType), result);
}

function bindParameters(machine: Machine, call: Call): void {
  const { ir, scope } = machine.frame;
  for (const [position, parameter] of ir.parameters.entries()) {
    let value = argumentFor(machine, parameter, position, call);
    const source = machine.rules.parameterSources.get(parameter.name);
    if (source) value = sourceValue(machine, source, parameter.name);
    if (parameter.type && !parameter.rest) value = applyType(machine, evaluate(machine, parameter.type), value);
    machine.heap.set(scope, parameter.name, parameter.byReference ? value : stored(machine, value));
  }
}

function argumentFor(machine: Machine, parameter: Parameter, position: number, call: Call): Value {
  const { parameters } = machine.frame.ir;
  if (parameter.rest === 'items') {
    // An array may be passed where Java, C# or Go take any number of arguments.
    const [only] =
      call.args.length === position + 1 && (parameter.type || machine.frame.file.language.semantics.declaredTypes)
        ? objectsOf(call.args[position])
        : [];
    return only?.form === 'list' ? shaped(only) : listValue(machine, call.args.slice(position), call.rest);
  }
  if (parameter.rest === 'fields') {
    const map = machine.heap.object('map');
    for (const [name, value] of call.named)
      if (!parameters.some((other) => other.name === name)) machine.heap.set(map, name, value);
    if (call.rest) machine.heap.set(map, REST, call.rest);
    return shaped(map);
  }
  const afterRest = parameters.slice(0, position).some(({ rest }) => rest === 'items');
  const given =
    (afterRest ? undefined : call.args[position]) ??
    call.named.get(parameter.name) ??
    call.named.get(parameter.name.replace(/^\$/, ''));
  // `undefined` asks for the default.
  if (given?.shapes.some(isNull) && parameter.default && machine.frame.file.language.semantics.twoNulls)
    return join(given, evaluate(machine, parameter.default));
  if (given) return whereSet(given, () => whenNotGiven(machine, parameter, call));
  const keywords = position === call.args.length ? unmatchedKeywords(machine, call) : undefined;
  return keywords ?? whenNotGiven(machine, parameter, call);
}

function whenNotGiven(machine: Machine, parameter: Parameter, call: Call): Value {
  const fallback = parameter.default ? evaluate(machine, parameter.default) : undefined;
  return call.rest ? join(pieceOf(call.rest, parameter.name), fallback ?? NOTHING) : (fallback ?? NULL);
}

function unmatchedKeywords(machine: Machine, call: Call): Value | undefined {
  const { file, ir } = machine.frame;
  if (!file.language.semantics.keywordsAsMap || ir.parameters.some(({ rest }) => rest === 'fields')) return undefined;
  // A name that no source can spell, such as that of a block, is not a keyword.
  const keywords = [...call.named].filter(([name]) => /^\w/.test(name));
  if (keywords.every(([name]) => ir.parameters.some((parameter) => parameter.name === name))) return undefined;
  const map = machine.heap.object('map');
  for (const [name, value] of keywords) machine.heap.set(map, name, value);
  return shaped(map);
}

/** Gives by-reference arguments their parameters' last values. Returns whether there were any. */
function copyBack(machine: Machine, closure: Closure, call: Call, scope: Frame['scope']): boolean {
  let any = false;
  for (const [position, { byReference, name }] of closure.ir.parameters.entries()) {
    const target = byReference ? call.syntax?.args[position]?.value : undefined;
    if (!target) continue;
    // A later argument may have moved the item that was passed.
    const mayHaveMoved =
      target.kind === 'index' && call.syntax?.args.slice(position + 1).some(({ value }) => value.kind === 'call');
    const value = read(scope, name) ?? NULL;
    assign(machine, target, mayHaveMoved ? join(evaluate(machine, target), value) : value);
    any = true;
  }
  return any;
}
