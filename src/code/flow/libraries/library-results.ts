// What a call that leaves the project gives, changes and calls back.

import type { ArgumentChoice } from '../../rules/schema.js';
import { fillsArguments, type SymbolRules } from '../../rules/symbols.js';
import { argumentsOf, type Call, operandsOf, unknownResult } from '../calls/call.js';
import { runCallbacks } from '../calls/callbacks.js';
import { mayCallNamed } from '../calls/dynamic.js';
import { renderTemplate } from '../calls/templates.js';
import { decoded, defenceOfRule, isEncoder, JUDGED_APART, sanitisedBy, withJoinedPath } from '../defences/apply.js';
import { HINDERED } from '../defences/defence.js';
import { templateOf } from '../defences/inline-templates.js';
import { appended } from '../defences/streams.js';
import { assign } from '../interpreter/expressions.js';
import { assure, assureDefence, believe, guardedMarks } from '../interpreter/guards.js';
import { noteCallHandover, noteTemplateHandover } from '../sinks/handovers.js';
import { builtHere } from '../sinks/placement.js';
import { pastDoubt, pastUnjudgedCall } from '../sinks/possible-defences.js';
import { changeOperands, doubtSharedItems, fill, filled, isOnOwnObject } from '../state/effects.js';
import type { HeapObject } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { deepMarks, deepMarksOfAll } from '../values/containers.js';
import { both, NO_ASSURANCES, withFacts } from '../values/facts.js';
import { stepOfFunction, stepOfMethod } from '../values/identity.js';
import {
  anyPartOf,
  changeMark,
  derived,
  edited,
  isDoubt,
  isInput,
  joinMarks,
  type Mark,
  NO_MARKS,
  newMark,
  perhapsDecoded,
  placedSomewhereIn,
  sanitised,
  TRAIT,
  traitMask,
  withTraits,
} from '../values/marks.js';
import {
  addMarks,
  isText,
  OPAQUE,
  objectsOf,
  possibleTexts,
  shaped,
  unknownMark,
  type Value,
} from '../values/values.js';
import { applies, argumentSyntax, chosenArguments, surelyApplies } from './conditions.js';
import { sourceMark } from './library-symbols.js';
import { lookupIn } from './lookups.js';
import { inQuery, isIntoQuery } from './query-parts.js';
import { fieldsConstructed, marksOfRecord, setFields } from './records.js';
import { storeOf } from './storage.js';
import { marksOfTemporaryName } from './temporary-files.js';

/** Functions that give a part of a text. */
const CUTS = /split|slice|substr|^match|^exec$|^replace|partition|^cut|explode/i;
/** These cut too, when they are told what to take away. */
const TRIMS = /trim|strip$|chomp|chop|^(?:remove|delete)_?(?:prefix|suffix|start|end)|truncate/i;
/** Standard methods whose callback makes an error, and not their result. */
const MAKES_ERROR = /^(?:orElseThrow|ok_or_else|map_err|with_context)$/;

/** The call's result and effects. `pure` says that it adds nothing of its own, even without a rule. */
export function finishCall(
  machine: Machine,
  rules: SymbolRules,
  name: string,
  call: Call,
  object: HeapObject | undefined,
  pure = false,
): Value {
  const { categories } = machine.rules;

  if (!pure) noteCallHandover(machine, rules, name, call);
  noteTemplateHandover(machine, rules, name, call);
  const [pass] = rules.passes;
  const source = rules.sources.find((rule) => applies(machine, rule, call));
  const sanitizers = rules.sanitizers.filter((rule) => applies(machine, rule, call));
  const isPlain =
    object !== undefined && !source && !pass && !rules.returns && rules.sinks.length + sanitizers.length === 0;
  const fields = isPlain ? fieldsConstructed(machine, call) : undefined;
  let marks: readonly Mark[];
  if (source) marks = [ofStore(sourceMark(machine, source, stepOfMethod(call, name), name), call)];
  else if (pass) marks = passedByRule(machine, pass, name, withJoinedPath(machine, call, pass));
  else if (fields) marks = [unknownResult(name, call)];
  // A response is the other server's data, not the address that asked for it.
  else if (call.syntax?.mode !== 'new' && rules.sinks.some(({ category }) => category === 'request'))
    marks = [unknownResult(name, call)];
  else marks = passedByDefault(machine, name, call, pure || sanitizers.some(isEncoder));
  // What is read from a file is not its path.
  if (!pass && rules.sinks.some(({ category }) => category === 'path')) marks = pastDoubt(marks, true);
  if (sanitizers.length > 0) marks = sanitisedBy(machine, sanitizers, name, marks, call, templateOf(object));
  if (marks.length > 0 && !sanitizers.every((rule) => surelyApplies(machine, rule, call)))
    marks = joinMarks(marks, [unknownMark(`${name}, whose options are not known`)]);
  for (const rule of rules.renders) {
    if (!renderTemplate(machine, rule, call)) continue;
    marks = sanitised(marks, categories.mask(['html']), `the template${JUDGED_APART}`);
  }
  if (object) object.open = false;
  if (object && fields) setFields(machine, object, fields, name);

  const into = source?.into ?? pass?.into;
  if (into) writeInto(machine, call, into, pass?.appends ? appended(machine, call, pass, marks) : marks);
  if (into ? isOnOwnObject(call) : !source && !pass) changeOperands(machine, call, name, isDescribed(rules));
  if (pass && !into) doubtSharedItems(machine, call, name);
  let result = shaped(object ?? OPAQUE, source?.into ? [unknownMark(name)] : marks);
  // A builder's method gives the builder, so that the next in a chain adds to it too.
  if (pass?.into?.includes('receiver') && !rules.returns && objectsOf(call.receiver).length > 0)
    result = addMarks(call.receiver as Value, marks);
  if (pass && call.args.length > 1) result = builtHere(machine, result, call.args, 'argument');
  // The step lets a later sink on the same path know that this one came first.
  if (rules.sinks.length > 0) result = machine.noted(result, () => `passed through ${name}`);
  const returned = runCallbacks(machine, call, result, rules.callsOnce);
  mayCallNamed(machine, call);
  if (!MAKES_ERROR.test(call.name)) result = addMarks(result, returned);
  return withGuards(machine, rules, name, call, result);
}

function ofStore(mark: Mark, call: Call): Mark {
  return mark.origin === 'stored' && mark.step
    ? changeMark(mark, { step: { ...mark.step, store: storeOf(call) } })
    : mark;
}

/** Whether rules show that the call only reads its arguments. */
function isDescribed(rules: SymbolRules): boolean {
  const { sinks, sanitizers, guards, checks, renders } = rules;
  const reads = sinks.length + sanitizers.length + guards.length + checks.length + renders.length > 0;
  return reads && !fillsArguments(rules);
}

function passedByRule(
  machine: Machine,
  pass: SymbolRules['passes'][number],
  name: string,
  call: Call,
): readonly Mark[] {
  const { from } = pass;
  const given = from
    ? chosenArguments(
        call,
        from.filter((choice) => choice !== 'receiver'),
      )
    : argumentsOf(call);
  const marks = madeFrom(call, from?.includes('receiver') === false ? undefined : call.receiver, deepMarksOfAll(given));
  const lost = traitMask(pass.loses);
  const restored = decoded(machine, marks, pass.restores, name);
  const isDecoder = pass.may_decode && marks.length > 0;
  const changed = isDecoder ? perhapsDecoded(edited(guardedMarks(machine, restored)), name) : restored;
  return withTraits(pass.joins || pass.appends ? changed : amongTexts(changed, call), traitMask(pass.traits)).map(
    (mark) => (mark.traits & lost ? changeMark(mark, { traits: mark.traits & ~lost }) : mark),
  );
}

/** A function that is given fixed text beside the input may put the input anywhere in it. */
function amongTexts(marks: readonly Mark[], call: Call): readonly Mark[] {
  if (marks.length === 0) return marks;
  const earlier = objectsOf(call.receiver).flatMap(({ made }) => made?.args ?? []);
  const texts = [...operandsOf(call), ...earlier].flatMap(possibleTexts);
  // A short text is a separator, or a set of characters to take away.
  return placedSomewhereIn(marks, texts.filter((text) => /[\w{$%].*[<=]|<\w/.test(text)).join(' '));
}

function passedByDefault(machine: Machine, name: string, call: Call, pure: boolean): readonly Mark[] {
  const given = deepMarksOfAll(argumentsOf(call));
  const lookup = !pure && given.some(isInput) ? lookupIn(call) : undefined;
  let marks = madeFrom(
    call,
    lookup?.isRecord && !lookup.narrows ? undefined : call.receiver,
    lookup?.kept ? deepMarksOfAll(lookup.kept) : withTraits(given, lookup ? TRAIT.guessed : 0),
  );
  if (lookup?.isRecord) {
    const step = { ...machine.firstStep(`stored data from ${name}`), store: storeOf(call) };
    marks = joinMarks(marks, [newMark('stored', `${name} at ${call.at}`, name, TRAIT.guessed, step)]);
  }
  // Ruby's top level is modelled as an object, which no reader would know as the value's origin.
  if (marks.some(isOfTopLevel))
    marks = marks.map((mark) => (isOfTopLevel(mark) ? changeMark(mark, { label: name }) : mark));
  if (pure) return marks;
  if (lookup && !lookup.kept) marks = pastDoubt(marks, true);
  marks = pastUnjudgedCall(machine, call, isIntoQuery(call.receiver, call.name) ? inQuery(marks) : marks);
  if (!marks.some(isDoubt)) return joinMarks(marks, [unknownResult(name, call)]);
  if (call.args.length === 0) return marks;
  // The result may be anything, so a guard on an argument must not vouch for it.
  return marks.map((mark) => (isDoubt(mark) && mark.key ? changeMark(mark, { key: `(${mark.key}` }) : mark));
}

function isOfTopLevel({ label }: Mark): boolean {
  return label === 'an instance of main';
}

/** The marks of a receiver and of arguments, as parts of the call's result. */
function madeFrom(call: Call, receiver: Value | undefined, given: readonly Mark[]): readonly Mark[] {
  const own = receiver ? marksGivenBy(receiver, call) : NO_MARKS;
  if (own.length + given.length === 0) return NO_MARKS;
  const cuts = CUTS.test(call.name) || (TRIMS.test(call.name) && operandsOf(call).filter(isOperand).length > 1);
  const whole = cuts || call.name === 'get' ? anyPartOf(own) : own;
  return joinMarks(
    own.length > 0 ? derived(whole, stepOfMethod(call), call.args.length > 0 ? TRAIT.part : 0) : NO_MARKS,
    given.length > 0 ? derived(cuts ? anyPartOf(given) : given, stepOfFunction(call)) : NO_MARKS,
  );
}

function marksGivenBy(receiver: Value, call: Call): readonly Mark[] {
  const [object, other] = objectsOf(receiver);
  const ofName = object && !other ? marksOfTemporaryName(object, call.name) : undefined;
  // What a pattern finds or leaves is a part of its subject.
  if (object?.symbol?.name === 'pattern' && !other && call.args.length > 0)
    return pastDoubt(receiverMarks(receiver), true);
  return ofName ?? marksOfRecord(call, receiver) ?? receiverMarks(receiver);
}

function isOperand({ shapes, marks }: Value): boolean {
  return marks.length > 0 || shapes.some(isText);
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

function withGuards(machine: Machine, rules: SymbolRules, name: string, call: Call, result: Value): Value {
  let [whenTrue, whenFalse] = [NO_ASSURANCES, NO_ASSURANCES];
  for (const rule of rules.guards) {
    if (!applies(machine, rule, call)) continue;
    const needed = rule.needs ? TRAIT[rule.needs] : 0;
    const marks = deepMarksOfAll(chosenArguments(call, rule.argument), 2).filter(
      (mark) => (mark.traits & needed) === needed,
    );
    const [clears, by] = [machine.rules.categories.mask(rule.clears), `the check ${name}`];
    const tested = chosenArguments(call, rule.argument);
    const others = deepMarksOfAll(
      argumentsOf(call).filter((value) => !tested.includes(value)),
      2,
    );
    const isCircular = others.some((other) => isInput(other) && marks.some(({ key }) => other.key.startsWith(key)));
    const assurances =
      !isCircular && surelyApplies(machine, rule, call)
        ? assure(marks, clears, by, defenceOfRule(rule))
        : assureDefence(marks, HINDERED, `${by}, whose options are not known`);
    if (rule.on === 'returns') believe(machine, assurances);
    else if (rule.on) whenTrue = both(whenTrue, assurances);
    else whenFalse = both(whenFalse, assurances);
  }
  return withFacts(result, whenTrue, whenFalse);
}
