import { lineOf } from '../../ir/position.js';
import { type LibrarySymbol, NO_RULES, type SymbolRules } from '../../rules/symbols.js';
import { countOf, runFunction, runMethod } from '../builtins/run.js';
import { argumentsOf, type Call, unknownResult } from '../calls/call.js';
import { runCallbacks } from '../calls/callbacks.js';
import { callByName } from '../calls/guesses.js';
import { renderTemplate } from '../calls/templates.js';
import type { CommandSite } from '../commands/judge.js';
import { followAssignment, followProcesses, isCommand, judgeCommand } from '../commands/processes.js';
import { noteCallHandover } from '../sinks/handovers.js';
import { doubtOwner, doubtReceiver, isLikelySink } from '../sinks/receivers.js';
import { judgeCheck, judgeSink } from '../sinks/sinks.js';
import { changeOperands } from '../state/effects.js';
import type { HeapObject } from '../state/heap.js';
import { remember } from '../state/history.js';
import type { Machine } from '../state/machine.js';
import { noteStoringCall } from '../state/shared-input.js';
import { addContent, deepMarksOfAll, isMarked } from '../values/containers.js';
import { changeMark, isInput, joinMarks, type Mark } from '../values/marks.js';
import {
  type Closure,
  isPrimitive,
  NULL,
  OPAQUE,
  opaque,
  shaped,
  textOf,
  type Value,
  withMarks,
} from '../values/values.js';
import { argumentSyntax } from './conditions.js';
import { finishCall } from './library-results.js';
import { withPositions } from './positions.js';
import { fieldsGiven, fillRecord } from './records.js';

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

  judgeCall(machine, rules, symbol.name, call, result);
  noteStoringCall(machine, symbol.name, holder, call);
  if (isMethod && !holder.symbol?.described && rules.sinks.length === 0) {
    judgeByName(machine, call, result, false);
    // A package itself is known by its name. What it gives or holds may be anything.
    if (holder.made || holder.symbol?.name.includes('.')) doubtOwner(machine, call);
  } else if (isMethod && !symbol.known) {
    // The rules of a library need not list all of its methods.
    for (const named of machine.rules.sinksByName.get(call.name) ?? [])
      if (!named.rule.assigned) doubtReceiver(machine, named.rule, named.symbol, call);
  }
  const words = followProcesses(machine, call, result);
  if (words) return words;
  const builtin = rules.builtins.findLast((rule) => rule.arguments?.includes(countOf(call)) ?? true);
  const operated = builtin ? runFunction(machine, builtin, call, isMethod && holder.path === undefined) : undefined;
  if (operated) return operated;
  const speaks =
    rules.sources.length + rules.sanitizers.length + rules.guards.length + rules.renders.length + rules.sinks.length >
      0 || rules.returns;
  if (isMethod && holder.path === undefined) {
    if (call.args.length > 0 && holder.symbol?.described) {
      // What is done through an accessor, as in `response.Header().Set(…)`, is done to its owner too.
      const owner = holder.made?.args.length === 0 && holder.parent?.path === undefined ? holder.parent : undefined;
      for (const object of owner ? [holder, owner] : [holder]) remember(machine, object, call, result.id);
    }
    // The `get` of a router's subclass gives a decorator, and no item.
    const mayRoute =
      machine.wiring &&
      call.name === 'get' &&
      call.receiver?.shapes[0] === holder.parent &&
      (call.named.size > 0 || /^(\/|$)/.test(textOf(call.args[0]) ?? '-'));
    const method =
      speaks || mayRoute || rules.passes.some(({ into }) => into) ? undefined : runMethod(machine, holder, call);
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
  if (!typed) judgeByName(machine, call, undefined, true);
  if (!typed && argumentSyntax(call, 'receiver')) doubtOwner(machine, call);
  followProcesses(machine, call, undefined);
  const operated = rules.builtins[0] && runFunction(machine, rules.builtins[0], call, true);
  if (operated) return operated;
  const [shape] = call.receiver?.shapes ?? [];
  const isMethod = call.syntax?.callee.kind === 'member' || call.syntax?.callee.kind === 'index';
  if (!typed && rules === NO_RULES) {
    const known = isMethod && shape && isPrimitive(shape) ? runMethod(machine, OPAQUE, call) : undefined;
    if (known) return known;
    const guessed = callByName(machine, call);
    // The guess may be wrong, and the method a library's.
    if (guessed) changeOperands(machine, call, `${call.name}()`, false);
    if (guessed) return guessed;
  }
  if (!machine.wiring && !(typed && shape && isPrimitive(shape))) {
    machine.recorder.unresolvedIn.add(file.functionId(index));
    if (isMarked(argumentsOf(call), 2)) machine.recorder.unresolvedNames.add(call.name);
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
  if (name === undefined && call.syntax?.callee.kind === 'super') {
    const fields = fieldsGiven(call);
    if (fields) fillRecord(machine, holder, fields, base.name);
    else addContent(machine, holder, opaque(deepMarksOfAll(argumentsOf(call))));
  }
  const symbol = name === undefined ? base : base.member(name);
  // The object's own fields say nothing of what an inherited method gives.
  const view = machine.heap.object('library', base);
  Object.assign(view, { parent: holder, open: true });
  const isView = symbol.known || base.holdsInput || machine.root.self?.shapes[0] === shape;
  // A static function of the library is the same under the name of a class that extends it.
  if (shape?.kind === 'class' && name !== undefined && symbol.rules.builtins.length > 0)
    return callLibrary(machine, symbol, undefined, { ...call, receiver: undefined });
  const result = callLibrary(machine, symbol, name === undefined ? undefined : view, {
    ...call,
    // Frameworks need the class or the object itself, as in `Page.as_view()` or a router's subclass.
    receiver: name !== undefined && !machine.wiring && isView ? shaped(view, self.marks) : self,
  });
  // A model's `fill` gives the model.
  const isFilled = shape?.kind === 'object' && /^(?:force)?fill$/i.test(name ?? '') && machine.live;
  if (isFilled) return self;
  return name === undefined || symbol.known ? result : namedForMethod(result, bases, name);
}

/** A method that no rule knows may come from anywhere, such as a route's helper, so a doubt names it and not the base. */
function namedForMethod(result: Value, bases: readonly LibrarySymbol[], name: string): Value {
  const namesBase = ({ origin, label }: Mark): boolean =>
    origin === 'unknown' && bases.some((base) => base.name === label);
  if (!result.marks.some(namesBase)) return result;
  const marks = result.marks.map((mark) => (namesBase(mark) ? changeMark(mark, { label: `${name}()` }) : mark));
  return withMarks(result, marks);
}

/** What a call gives, where that is an object of a library. An assignment gives nothing. */
type Outcome = HeapObject | 'assigned' | undefined;

function judgeRule(machine: Machine, given: CommandSite, outcome: Outcome): void {
  if (Boolean(given.rule.assigned) !== (outcome === 'assigned')) return;
  const byPosition = machine.frame.file.language.semantics.namesAnyArgument && given.call.named.size > 0;
  const site = byPosition ? { ...given, call: withPositions(given.call, given.rule) } : given;
  if (isCommand(site.rule)) judgeCommand(machine, site, outcome === 'assigned' ? undefined : outcome);
  else judgeSink(machine, site.rule, site.symbol, site.call, site.byName);
}

function judgeCall(machine: Machine, rules: SymbolRules, name: string, call: Call, outcome?: Outcome): void {
  const assigned = outcome === 'assigned';
  if (machine.rules.hasUserRules)
    machine.recorder.symbolsMet.add(name.includes('.') || !call.receiver ? name : `*.${name}`);
  for (const rule of rules.sinks) judgeRule(machine, { rule, symbol: name, call, byName: false }, outcome);
  for (const rule of rules.checks) if (Boolean(rule.assigned) === assigned) judgeCheck(machine, rule, name, call);
}

/** With `useInventory`, a site that the inventory resolved is trusted, although the analysis has lost the type. */
function judgeByName(machine: Machine, call: Call, outcome: Outcome, useInventory: boolean): void {
  const { rules } = machine;
  for (const site of useInventory ? (machine.frame.file.sitesAt(call.at) ?? []) : []) {
    if (site.resolution !== 'resolved') continue;
    for (const rule of rules.symbols.resolve(site.symbol).rules.sinks) {
      if (rule.category === site.category)
        judgeRule(machine, { rule, symbol: site.symbol, call, byName: false }, outcome);
    }
  }
  const receiver = argumentSyntax(call, 'receiver');
  if (outcome !== 'assigned' && !receiver) return;
  for (const { rule, symbol } of rules.sinksByName.get(call.name) ?? []) {
    if (isLikelySink(machine, rule, call)) judgeRule(machine, { rule, symbol, call, byName: true }, outcome);
    else if (!rule.assigned && outcome !== 'assigned') doubtReceiver(machine, rule, symbol, call);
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
  judgeCall(
    machine,
    symbol?.rules ?? machine.rules.symbols.onAnyReceiver(name),
    symbol?.name ?? name,
    call,
    'assigned',
  );
  if (!symbol?.rules.sinks.length && !holder?.symbol?.described) judgeByName(machine, call, 'assigned', !holder);
  if (symbol && !symbol.rules.sinks.some(({ assigned }) => assigned))
    noteCallHandover(machine, NO_RULES, symbol.name, call);
  followAssignment(machine, target, name, value);
  // As with `socket.onmessage = …`.
  if (!machine.wiring && value.shapes.some(({ kind }) => kind === 'function'))
    runCallbacks(machine, call, opaque(joinMarks(target.marks, [unknownResult(name, call)])));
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
  for (const met of names) if (met) machine.recorder.symbolsMet.add(met);
  const routed = machine.wiring && machine.rules.routing.ownName(name, names);
  // What the function would do is declared, so at start-up it stands for a library's.
  if (routed) return callLibrary(machine, machine.rules.symbols.resolve(routed), undefined, call);
  const matched = names.find((candidate) => candidate && userSymbols.exactly(candidate));
  const rules = matched ? userSymbols.exactly(matched) : undefined;
  if (!rules || !matched) return run();
  judgeCall(machine, rules, matched, call);
  const result = run();
  const describesResult =
    rules.sources.length + rules.sanitizers.length + rules.passes.length + rules.guards.length > 0;
  return describesResult && machine.live ? finishCall(machine, rules, matched, call, undefined) : result;
}
