// Calls that leave the project. Rules say what each does; with none, it passes input from its arguments to its result.
import { sourceName } from '../ir/builder.js';
import { lineOf } from '../ir/position.js';
import { lastName } from '../ir/walk.js';
import type { ArgumentChoice, SourceRule } from '../rules/schema.js';
import { type LibrarySymbol, NO_RULES, type SymbolRules } from '../rules/symbols.js';
import { runFunction, runMethod } from './builtins/run.js';
import { argumentsOf, type Call, operandsOf } from './call.js';
import { callClosures } from './calls.js';
import { findMethods } from './classes.js';
import { applies, argumentSyntax, chosenArguments, describeCall, HISTORY } from './conditions.js';
import { addContent, deepMarks, deepMarksOfAll, fieldsOf, openUp, SIZE } from './containers.js';
import { callByName } from './dispatch.js';
import { assign } from './expressions.js';
import { both, NO_ASSURANCES, withFacts } from './facts.js';
import { assure, believe } from './guards.js';
import type { HeapObject } from './heap.js';
import type { Machine } from './machine.js';
import {
  changeMark,
  derived,
  isInput,
  joinMarks,
  type Mark,
  NO_MARKS,
  newMark,
  sanitised,
  TRAIT,
  traitMask,
  withTraits,
} from './marks.js';
import { namedObject, symbolValue } from './names.js';
import { judgeCheck, judgeSink } from './sinks.js';
import { errorValue } from './statements.js';
import { renderTemplate } from './templates.js';
import { libraryObject, likelyTypes } from './types.js';
import {
  addMarks,
  type Closure,
  constantOf,
  isPrimitive,
  NULL,
  OPAQUE,
  objectsOf,
  opaque,
  SOME_CONSTANT,
  shaped,
  TRUE,
  unknownMark,
  type Value,
} from './values.js';

/** Methods that put their arguments into their receiver. */
const STORES =
  /^(add|append|put|set|push|insert|write|offer|extend|update|enqueue|with|print|load|read_?(string|dict)|merge)/i;
const ERROR_PARAMETER = /^_?(err|error|ex|exception)$/;

export function sourceValue(machine: Machine, rule: SourceRule, name: string): Value {
  return opaque([sourceMark(machine, rule, name, name)]);
}

function sourceMark(machine: Machine, rule: SourceRule, key: string, label: string): Mark {
  const what = rule.origin === 'request' ? 'untrusted input' : rule.origin === 'stored' ? 'stored data' : 'a value';
  return newMark(rule.origin, key, label, traitMask(rule.traits), machine.firstStep(`${what} from ${label}`));
}

/** A library object as it is read here: with the mark of a source, if it is one. */
export function readSymbol(machine: Machine, object: HeapObject, inherited: readonly Mark[] = NO_MARKS): Value {
  const { symbol } = object;
  if (!symbol || symbol.rules === NO_RULES) return shaped(object, inherited);
  const source = symbol.rules.sources.find((rule) => !rule.into && !rule.when && !rule.unless);
  let marks = source ? [sourceMark(machine, source, symbol.name, symbol.name)] : inherited;
  for (const rule of symbol.rules.sanitizers) {
    if (!rule.when && !rule.unless) marks = sanitised(marks, machine.rules.categories.mask(rule.clears), symbol.name);
  }
  return shaped(object, marks);
}

export function libraryMember(machine: Machine, holder: HeapObject, name: string, marks: readonly Mark[]): Value {
  const { file } = machine.frame;
  const symbol = (holder.symbol as LibrarySymbol).member(name);
  if (holder.path !== undefined && marks.length === 0 && holder.path.length < 200) {
    let named = holder.named?.get(name);
    if (!named) {
      named = namedObject(machine, symbol, `${holder.path}.${name}`, file);
      holder.named = (holder.named ?? new Map()).set(name, named);
    }
    const path = named.path as string;
    const mayBeDefined = !file.language.semantics.runsModules && machine.program.filesDefining(path, file).length > 0;
    return mayBeDefined ? symbolValue(machine, path, file) : readSymbol(machine, named);
  }
  let member = holder.memo?.get(name) as HeapObject | undefined;
  if (!member) {
    member = machine.heap.remember(holder, name, machine.heap.object('library', symbol, holder.birth));
    member.parent = holder;
    member.open = holder.open;
  }
  return readSymbol(machine, member, marks);
}

/** `holder` is the receiver, or the callee itself. */
export function callLibrary(
  machine: Machine,
  symbol: LibrarySymbol,
  holder: HeapObject | undefined,
  call: Call,
): Value {
  const { rules } = symbol;
  const result = machine.heap.object('library', symbol.result);
  result.made = call;
  result.madeBy = symbol;
  result.parent = holder;
  result.open = true;
  const isMethod = holder !== undefined && holder.symbol !== symbol;
  const handled = machine.wiring?.(symbol, call, undefined, result);
  if (handled) return handled;

  judgeCall(machine, rules, symbol.name, call);
  if (isMethod && !holder.symbol?.described && rules.sinks.length === 0) judgeByName(machine, call, false);
  const [builtin] = rules.builtins.slice(-1);
  const operated = builtin ? runFunction(machine, builtin, call, isMethod && holder.path === undefined) : undefined;
  if (operated) return operated;
  const speaks =
    rules.sources.length + rules.sanitizers.length + rules.guards.length + rules.renders.length + rules.sinks.length >
      0 || rules.returns;
  if (isMethod && holder.path === undefined) {
    if (call.args.length > 0 && holder.symbol?.described) {
      // What is done through an accessor, as in `response.Header().Set(…)`, is done to its owner too.
      const owner = holder.made?.args.length === 0 && holder.parent?.path === undefined ? holder.parent : undefined;
      for (const object of owner ? [holder, owner] : [holder])
        machine.heap.set(object, HISTORY + describeCall(call), TRUE);
    }
    const method = speaks ? undefined : runMethod(machine, holder, call);
    if (method) return method;
  }
  return finishCall(machine, rules, symbol.name, call, result);
}

/** A call whose target is not known. With `typed`, the receiver is known not to be any sink's. */
export function callUnknown(machine: Machine, call: Call, typed = false): Value {
  const { file, index } = machine.frame;
  const rules = machine.rules.symbols.onAnyReceiver(call.name);
  const result = machine.heap.object('library');
  if (machine.wiring) {
    Object.assign(result, { made: call, open: true, symbol: machine.rules.symbols.resolve('…') });
    const handled = machine.wiring(undefined, call, undefined, result);
    if (handled) return handled;
  }
  judgeCall(machine, rules, call.name, call);
  if (!typed) judgeByName(machine, call, true);
  const [shape] = call.receiver?.shapes ?? [];
  const isMethod = call.syntax?.callee.kind === 'member' || call.syntax?.callee.kind === 'index';
  if (!typed && rules === NO_RULES) {
    const known =
      (isMethod && shape && isPrimitive(shape) ? runMethod(machine, OPAQUE, call) : undefined) ??
      callByName(machine, call);
    if (known) return known;
  }
  if (!machine.wiring && !(typed && shape && isPrimitive(shape))) {
    machine.recorder.unresolvedIn.add(file.functionId(index));
    if (deepMarksOfAll(argumentsOf(call), 2).length > 0) machine.recorder.unresolvedNames.add(call.name);
    const dynamic = call.syntax?.callee.kind === 'index' || !isMethod;
    if (dynamic && call.syntax && machine.root.entry && argumentsOf(call).some((value) => value.marks.some(isInput))) {
      const reason = `input is passed to ${call.name || 'a function'}, whose target is only known at run time`;
      machine.recorder.blindSpot({ file: call.file, line: lineOf(call.at), kind: 'dynamic_call', reason });
    }
  }
  return finishCall(
    machine,
    rules,
    `${call.name}()`,
    call,
    machine.wiring ? result : undefined,
    typed && shape !== undefined && isPrimitive(shape),
  );
}

/** A method or constructor that one of the project's classes takes from a library's. */
export function callInherited(
  machine: Machine,
  self: Value,
  bases: readonly LibrarySymbol[],
  name: string | undefined,
  call: Call,
): Value {
  const base = (name && bases.find((symbol) => symbol.member(name).known)) || bases[0];
  const [shape] = self.shapes;
  const holder = shape?.kind === 'class' ? shape.statics : shape?.kind === 'object' ? shape : undefined;
  if (!base || !holder) return NULL;
  if (name === undefined && call.syntax?.callee.kind === 'super')
    addContent(machine, holder, opaque(deepMarksOfAll(argumentsOf(call))));
  const symbol = name === undefined ? base : base.member(name);
  // The object's own fields say nothing of what an inherited method gives.
  const view = machine.heap.object('library', base);
  Object.assign(view, { parent: holder, open: true });
  // Frameworks need the class itself, as in `Page.as_view()`.
  const namesClass = machine.wiring !== undefined && shape?.kind === 'class';
  return callLibrary(machine, symbol, name === undefined ? undefined : view, {
    ...call,
    receiver: name !== undefined && !namesClass && (symbol.known || base.holdsInput) ? shaped(view, self.marks) : self,
  });
}

function judgeCall(machine: Machine, rules: SymbolRules, name: string, call: Call, assigned = false): void {
  for (const rule of rules.sinks) if (Boolean(rule.assigned) === assigned) judgeSink(machine, rule, name, call, false);
  for (const rule of rules.checks) if (Boolean(rule.assigned) === assigned) judgeCheck(machine, rule, name, call);
}

/** With `useInventory`, a site that the inventory resolved is trusted, although the analysis has lost the type. */
function judgeByName(machine: Machine, call: Call, useInventory: boolean, assigned = false): void {
  const { rules } = machine;
  for (const site of useInventory ? (machine.frame.file.sitesAt(call.at) ?? []) : []) {
    if (site.resolution !== 'resolved') continue;
    for (const rule of rules.symbols.resolve(site.symbol).rules.sinks) {
      if (rule.category === site.category && Boolean(rule.assigned) === assigned)
        judgeSink(machine, rule, site.symbol, call, false);
    }
  }
  const receiver = argumentSyntax(call, 'receiver');
  if (!assigned && !receiver) return;
  for (const { rule, symbol } of rules.sinksByName.get(call.name) ?? []) {
    const fits =
      rule.by_name === true ||
      (typeof rule.by_name === 'string' && rules.matches(rule.by_name, receiver ? lastName(receiver) : ''));
    if (fits && Boolean(rule.assigned) === assigned) judgeSink(machine, rule, symbol, call, true);
  }
}

/** `holder.name = value`, where the holder is a library's object or of unknown type. */
export function assignToLibrary(
  machine: Machine,
  holder: HeapObject | undefined,
  target: Value,
  name: string,
  value: Value,
): void {
  const call = machine.call(name, [value], target);
  const symbol = holder?.symbol?.member(name);
  if (machine.frame.file.sitesAt(call.at)) machine.recorder.visited.add(`${call.file}:${call.at}`);
  judgeCall(machine, symbol?.rules ?? machine.rules.symbols.onAnyReceiver(name), symbol?.name ?? name, call, true);
  if (!symbol?.rules.sinks.length && !holder?.symbol?.described) judgeByName(machine, call, !holder, true);
}

/** What a handler returns goes to its framework. */
export function passReturn(machine: Machine, symbolName: string, value: Value): void {
  const { rules, name } = machine.rules.symbols.resolve(symbolName);
  const call = machine.call('return', [value]);
  machine.recorder.visited.add(`${call.file}:${call.at}`);
  judgeCall(machine, rules, name, call);
  for (const rule of rules.renders) renderTemplate(machine, rule, call);
}

/** The user's rules may name the project's own functions, by their name or with their class's. */
export function applyUserRules(machine: Machine, closure: Closure, call: Call, run: () => Value): Value {
  const { userSymbols } = machine.rules;
  const { name } = closure.ir;
  const module = closure.file.path.replace(/\.\w+$/, '').split('/');
  const owners = closure.owner ? [closure.owner.name] : [module.join('.'), module.at(-1), module.at(-2)];
  const names = [
    name,
    `*.${name}`,
    ...owners.map((owner) => `${owner}.${name}`),
    closure.file.ir.definitions
      .find((definition) => definition.name === (closure.owner?.name ?? name))
      ?.global?.concat(closure.owner ? `.${name}` : ''),
  ];
  const matched = names.find((candidate) => candidate && userSymbols.exactly(candidate));
  const rules = matched ? userSymbols.exactly(matched) : undefined;
  if (!rules || !matched) return run();
  judgeCall(machine, rules, matched, call);
  const result = run();
  const describesResult =
    rules.sources.length + rules.sanitizers.length + rules.passes.length + rules.guards.length > 0;
  return describesResult && machine.live ? finishCall(machine, rules, matched, call, undefined) : result;
}

/** The call's result and effects. `pure` says that it adds nothing of its own, even without a rule. */
function finishCall(
  machine: Machine,
  rules: SymbolRules,
  name: string,
  call: Call,
  object: HeapObject | undefined,
  pure = false,
): Value {
  const { categories } = machine.rules;
  machine.foreignCalls++;
  const [pass] = rules.passes;
  const source = rules.sources.find((rule) => applies(machine, rule, call));
  const detail = call.args.map((argument) => constantOf(argument) ?? '?').join(',');
  let marks: readonly Mark[];
  if (source) {
    marks = [sourceMark(machine, source, `${name}(${detail})`, name)];
  } else {
    const own = call.receiver && (pass?.from?.includes('receiver') ?? true) ? receiverMarks(call.receiver) : NO_MARKS;
    const given = deepMarksOfAll(
      pass?.from
        ? chosenArguments(
            call,
            pass.from.filter((choice) => choice !== 'receiver'),
          )
        : argumentsOf(call),
    );
    marks = joinMarks(
      derived(own, `${call.name}(${detail})`, call.args.length > 0 ? TRAIT.part : 0),
      derived(given, call.name),
    );
    if (pass) {
      const restored = categories.mask(pass.restores);
      const lost = traitMask(pass.loses);
      marks = withTraits(marks, traitMask(pass.traits)).map((mark) =>
        mark.clears & restored || mark.traits & lost
          ? changeMark(mark, { clears: mark.clears & ~restored, traits: mark.traits & ~lost })
          : mark,
      );
    } else if (call.syntax?.mode !== 'new' && rules.sinks.some(({ category }) => category === 'request')) {
      // A response is the other server's data, not the address that asked for it.
      marks = [unknownMark(name)];
    } else if (!pure && !marks.some((mark) => mark.origin === 'unknown' && mark.traits === 0 && mark.clears === 0)) {
      marks = joinMarks(marks, [unknownMark(name)]);
    }
  }
  for (const rule of rules.sanitizers)
    if (applies(machine, rule, call)) marks = sanitised(marks, categories.mask(rule.clears), name);
  for (const rule of rules.renders) {
    renderTemplate(machine, rule, call);
    marks = sanitised(marks, categories.mask(['html']), 'the template, which is judged on its own');
  }
  if (object) object.open = false;

  const into = source?.into ?? pass?.into;
  if (into) writeInto(machine, call, into, marks);
  else if (!source && !pass) changeArguments(machine, call, name);
  let result = shaped(object ?? OPAQUE, source?.into ? [unknownMark(name)] : marks);
  // The step lets a later sink on the same path know that this one came first.
  if (rules.sinks.length > 0) result = machine.noted(result, () => `passed through ${name}`);
  result = addMarks(result, runCallbacks(machine, call, result));
  return withGuards(machine, rules, name, call, result);
}

/** A library's name is not data, though an unknown value that a method is called on is. */
function receiverMarks(receiver: Value): readonly Mark[] {
  const isName =
    receiver.marks.length === 0 &&
    receiver.shapes.every((shape) => shape.kind === 'object' && shape.path !== undefined);
  const isFramework = receiver.shapes.some((shape) => shape.kind === 'object' && shape.symbol?.holdsInput);
  return isName ? NO_MARKS : deepMarks(receiver, isFramework ? 0 : 3);
}

function writeInto(machine: Machine, call: Call, choices: ArgumentChoice, marks: readonly Mark[]): void {
  for (const choice of choices.flatMap((one) => (one === 'all' ? [...call.args.keys()] : [one]))) {
    const [value] = chosenArguments(call, [choice]);
    const syntax = argumentSyntax(call, choice);
    if (value) fill(machine, value, marks);
    if (value && syntax?.kind === 'name' && !value.shapes.some((shape) => shape.kind === 'address'))
      assign(machine, syntax, filled(value, marks));
  }
}

function filled(value: Value, marks: readonly Mark[]): Value {
  return value.shapes.every(isPrimitive) ? opaque(joinMarks(value.marks, marks)) : addMarks(value, marks);
}

function fill(machine: Machine, target: Value, marks: readonly Mark[]): void {
  for (const shape of target.shapes) {
    if (shape.kind === 'address') {
      const held = shape.cell.value ?? NULL;
      fill(machine, { shapes: objectsOf(held), marks: NO_MARKS }, marks);
      // Only typed languages have addresses, so a variable that holds a number can only be given another.
      const isNumber = typeof constantOf(held) === 'number' || typeof constantOf(held) === 'boolean';
      machine.heap.write(shape.cell, filled(held, isNumber ? withTraits(marks, TRAIT.number) : marks));
    } else if (shape.kind === 'object' && shape.form === 'instance') {
      // Its declared fields keep their types, and are read as parts of the input.
      shape.open = true;
      shape.memo?.clear();
      for (const [name, field] of fieldsOf(shape))
        machine.heap.set(shape, name, filled(field, derived(marks, name, TRAIT.part)));
      addContent(machine, shape, opaque(marks));
    } else if (shape.kind === 'object') {
      addContent(machine, shape, opaque(marks));
      if (shape.form === 'list') machine.heap.set(shape, SIZE, SOME_CONSTANT);
    }
  }
}

/** With no rule, a call may fill its receiver, an empty container, or whatever an address points at. */
function changeArguments(machine: Machine, call: Call, name: string): void {
  const values = argumentsOf(call);
  if (call.receiver && STORES.test(call.name)) {
    const marks = deepMarksOfAll(values);
    for (const object of marks.length > 0 ? objectsOf(call.receiver) : []) {
      if (object.path === undefined && !object.symbol?.holdsInput)
        addContent(
          machine,
          object,
          machine.noted(opaque(marks), () => `put in by ${call.name}`),
        );
    }
  }
  for (const shape of values.flatMap(({ shapes }) => shapes)) {
    if (shape.kind === 'address')
      fill(machine, shaped(shape), joinMarks(deepMarksOfAll(operandsOf(call), 0), [unknownMark(name)]));
    else if (
      shape.kind === 'object' &&
      shape.form !== 'library' &&
      !machine.heap.isShared(shape) &&
      fieldsOf(shape).length === 0 &&
      !machine.wiring
    )
      openUp(machine, shape, name);
  }
}

/** A library may call any function that it is given, with what it was given or has read. */
function runCallbacks(machine: Machine, call: Call, result: Value): readonly Mark[] {
  let marks = NO_MARKS;
  const given = call.name === 'start' ? operandsOf(call) : argumentsOf(call);
  for (const closure of given.flatMap((value) => callbacksIn(machine, value))) {
    if (machine.wiring && !closure.file.facts.functions[closure.index]?.registers) continue;
    if (machine.handlers.has(closure.ir)) continue;
    const likely = likelyTypes(closure);
    const args = closure.ir.parameters.map(({ name }, position) => {
      const type = likely?.[position];
      if (type) return libraryObject(machine, closure.file.rules.symbols.resolve(type));
      return ERROR_PARAMETER.test(sourceName(name)) ? errorValue(machine) : result;
    });
    const returned = machine.maybe(() => callClosures(machine, [closure], machine.call(closure.ir.name, args)));
    marks = joinMarks(marks, deepMarks(returned, 2));
  }
  return marks;
}

function callbacksIn(machine: Machine, value: Value): Closure[] {
  return value.shapes.flatMap((shape): Closure[] => {
    if (shape.kind === 'function') return [shape];
    if (shape.kind !== 'object' || machine.heap.isShared(shape)) return [];
    // A task is a callback in the shape of an object.
    const made = shape.open ? undefined : shape.class;
    const tasks = made ? ['run', 'call'].flatMap((name) => findMethods(machine, made, name, shaped(shape))) : [];
    if (tasks.length > 0) return tasks.filter(({ ir }) => ir.parameters.length === 0);
    // Options such as `{ success(data) {…} }` hold callbacks too.
    const held = shape.form === 'map' ? fieldsOf(shape).flatMap(([, field]) => field.shapes) : [];
    return held.filter((inner) => inner.kind === 'function').filter(({ scope }) => scope.parent !== undefined);
  });
}

function withGuards(machine: Machine, rules: SymbolRules, name: string, call: Call, result: Value): Value {
  let [whenTrue, whenFalse] = [NO_ASSURANCES, NO_ASSURANCES];
  for (const rule of rules.guards) {
    const needed = rule.needs ? TRAIT[rule.needs] : 0;
    const marks = deepMarksOfAll(chosenArguments(call, rule.argument), 2).filter(
      (mark) => (mark.traits & needed) === needed,
    );
    const assurances = assure(marks, machine.rules.categories.mask(rule.clears), `the check ${name}`);
    if (rule.on === 'returns') believe(machine, assurances);
    else if (rule.on) whenTrue = both(whenTrue, assurances);
    else whenFalse = both(whenFalse, assurances);
  }
  return withFacts(result, whenTrue, whenFalse);
}
