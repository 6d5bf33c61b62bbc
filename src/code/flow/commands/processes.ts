// A command is not complete at the call that names it: arguments, options and standard input may follow.

import { type InputUse, inputOfLine, runsInput } from '../../command-lines/roles.js';
import type { SinkRule } from '../../rules/schema.js';
import { argumentsOf, type Call, operandsOf } from '../calls/call.js';
import { assign } from '../interpreter/expressions.js';
import { usable } from '../interpreter/members.js';
import { applies, argumentSyntax } from '../libraries/conditions.js';
import { doubt } from '../recorder.js';
import { judgeSink } from '../sinks/sinks.js';
import { type HeapObject, read } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { deepMarks, fieldsOf, listValue } from '../values/containers.js';
import { changeMark } from '../values/marks.js';
import { skeletonOf } from '../values/text.js';
import {
  HOLE,
  isText,
  joinAll,
  objectsOf,
  opaque,
  SOME_CONSTANT,
  shaped,
  textOf,
  type Value,
} from '../values/values.js';
import { type CommandSite, judgeInput, judgeNames, judgeOption, judgeVariable, judgeWords, observe } from './judge.js';
import { type CommandWord, isList, wordArguments, wordsIn, wordsOfCall } from './words.js';

interface Process extends CommandSite {
  /** The object whose cell holds the words. */
  owner: HeapObject;
  /** For a command that is one line of text. */
  lineInput: InputUse | undefined;
  /** Its words as they were when it began, and what they do with its input. */
  judged?: { list: Value; input: InputUse };
}

/** The words of a process whose library has no field for them. */
const WORDS = '\0words';
/** On a builder that was given its command after it was made: the object that stands for the process. */
const PROCESS = '\0process';
const MAX_ANCESTORS = 8;
/** The libraries' own names for what a process gives back, and for writing to it. */
const OUTPUT =
  /^(std(out|err)(Pipe)?|(Combined)?Output|get(Input|Error)Stream|Standard(Output|Error)|read\w*|communicate)$/i;
const WRITES = /write|send|communicate|input|^stdin$|^f?put|print|^<<$|^copy|^pipe|^end$|^append$|transferTo/i;

/** Which process an object came from. That never changes, so it needs no place in the heap. */
const origins = new WeakMap<HeapObject, Process[]>();

export function isCommand({ category, words }: SinkRule): boolean {
  return category === 'command' || words !== undefined;
}

/** `result` is what the call gives, where it gives anything. */
export function judgeCommand(machine: Machine, site: CommandSite, result: HeapObject | undefined): void {
  const { rule, symbol, call, byName } = site;
  const { values, rest } = wordArguments(rule, call);
  const texts = values.filter((value) => wordsIn(value).length > 0);
  const isLine =
    !rule.words ||
    (rule.words.or_line && texts.length === 1 && !rest && !usable(texts[0] as Value).shapes.some(isList));
  if (!rule.words) judgeSink(machine, rule, symbol, call, byName);
  else if (isLine) judgeSink(machine, { ...rule, argument: [0] }, symbol, { ...call, args: texts }, byName);
  // A builder may get all its words later.
  const isEmpty = texts.length === 0 && !rest && !rule.words?.kept_in;
  if (!machine.live || isEmpty || !applies(machine, rule, call, 'may')) return;
  if (byName && !isLine && !machine.frame.file.sitesAt(call.at)) return;
  if (rule.words?.more) addWords(machine, site);
  else if (rule.words && rule.argument.includes('receiver')) judgeAtStart(machine, site);
  else begin(machine, site, result, isLine ? (texts[0] ?? rest) : undefined);
}

/** A call that names a command, as a `line` of text or word by word. */
function begin(machine: Machine, site: CommandSite, result: HeapObject | undefined, line: Value | undefined): void {
  const { rule, call } = site;
  const { values, rest } = wordArguments(rule, call);
  const lineInput = line && inputOfLine(skeletonOf(line));
  const process: Process = { ...site, owner: result ?? machine.heap.object('library'), lineInput };
  const words = line ? [] : wordsOfCall(rule, call);
  const input = lineInput ?? judgeWords(machine, site, words);
  if (!line) {
    // A builder that is given one list keeps that very list, so that what is added to it later counts.
    const [only] = values.length === 1 && !rest && values[0]?.shapes.every(isList) ? values : [];
    const list = only ?? listOf(machine, words);
    machine.heap.set(process.owner, rule.words?.kept_in ?? WORDS, list);
    if (!rule.words?.kept_in && !machine.wiring) process.judged = { list, input };
  }
  remember(machine, process);
  if (runsInput(input) && !machine.wiring)
    doubt(
      observe(machine, site),
      'unknown_value',
      'whatever the program may be given later: the analysis found no script in this call',
    );
  const maps = call.args.flatMap(objectsOf).filter(({ form }) => form === 'map');
  for (const [name, value] of [...call.named, ...maps.flatMap(fieldsOf)])
    judgeOption(machine, site, input, name, value);
  const own = line ? [line] : values.filter((value) => wordsIn(value).length > 0);
  for (const value of call.args.filter(
    (one) => !own.includes(one) && !one.shapes.every(isText) && !one.shapes.some(isList),
  ))
    judgeNames(machine, site, value, "the command's options or environment");
}

function listOf(machine: Machine, words: readonly CommandWord[]): Value {
  const open = words.findIndex(({ many }) => many);
  const values = words.map(({ value }) => value);
  return open < 0 ? listValue(machine, values) : listValue(machine, values.slice(0, open), joinAll(values.slice(open)));
}

function remember(machine: Machine, process: Process): void {
  const { owner, call, rule } = process;
  origins.set(owner, [...(origins.get(owner) ?? []), process]);
  const handle = machine.heap.object('library');
  origins.set(handle, [process]);
  const builders = rule.assigned || rule.words?.kept_in ? objectsOf(call.receiver) : [];
  for (const builder of builders) {
    // `process.StartInfo.FileName = …` gives the process its command.
    const holders = builder.made || !builder.parent ? [builder] : [builder, builder.parent];
    for (const holder of holders) if (holder.path === undefined) machine.heap.set(holder, PROCESS, shaped(handle));
  }
  const pipes = rule.words?.pipes === undefined ? undefined : argumentSyntax(call, rule.words.pipes);
  if (pipes?.kind === 'name') {
    handle.open = true;
    handle.symbol = machine.rules.symbols.resolve('…');
    assign(machine, pipes, listValue(machine, [], shaped(handle)));
  }
}

/** The processes that a value is, or is a way into. What a process printed is neither. */
function processesOf(value: Value | undefined): Process[] {
  const found: Process[] = [];
  for (const object of value ? objectsOf(usable(value)) : []) {
    let current: HeapObject | undefined = object.form === 'library' ? object : undefined;
    for (let depth = 0; current && current.path === undefined && depth < MAX_ANCESTORS; depth++) {
      const handles = objectsOf(read(current, PROCESS));
      const known = (handles.length > 0 ? handles : [current]).flatMap((handle) => origins.get(handle) ?? []);
      found.push(...known);
      current =
        known.length > 0 || OUTPUT.test(current.made?.name ?? current.symbol?.lastName ?? '')
          ? undefined
          : current.parent;
    }
  }
  return found;
}

function wordsOf({ owner, rule }: Process): CommandWord[] {
  const kept = read(owner, rule.words?.kept_in ?? WORDS);
  return kept ? wordsIn(kept) : [];
}

/** The word, with a step at this call, so that a later place where it is judged repeats no finding. */
function through(word: CommandWord, { call: { file, at }, symbol }: CommandSite): CommandWord {
  const marks = deepMarks(word.value).map((mark) =>
    mark.step ? changeMark(mark, { step: { file, at, note: `given to ${symbol}`, previous: mark.step } }) : mark,
  );
  return { ...word, value: { shapes: word.value.shapes.filter(({ kind }) => kind !== 'object'), marks } };
}

/** A builder's method that adds arguments. Where the builder was not seen made, its program is unknown. */
function addWords(machine: Machine, site: CommandSite): void {
  const added = wordsOfCall(site.rule, site.call);
  const processes = processesOf(site.call.receiver);
  const unknown: CommandWord = { value: SOME_CONSTANT, texts: [HOLE], many: false };
  if (processes.length === 0) judgeWords(machine, site, [unknown, ...added], 1);
  for (const process of processes) {
    const earlier = wordsOf(process);
    const before = earlier.length > 0 ? earlier : [unknown];
    judgeWords(machine, site, [...before, ...added], before.length);
    const words = [
      ...before,
      ...added.map((word) => (word.value.marks.length > 0 ? asText(through(word, site)) : word)),
    ];
    machine.heap.set(process.owner, process.rule.words?.kept_in ?? WORDS, listOf(machine, words));
  }
}

function asText(word: CommandWord): CommandWord {
  return word.value.shapes.length > 0 ? word : { ...word, value: opaque(word.value.marks) };
}

/** A call that starts a command which was put together before. */
function judgeAtStart(machine: Machine, site: CommandSite): void {
  const processes = processesOf(site.call.receiver);
  const commands = processes.map((process) => wordsOf(process).map((word) => through(word, process)));
  for (const words of processes.length > 0 ? commands : [wordsOfCall(site.rule, site.call)]) {
    if (runsInput(judgeWords(machine, site, words)) && !machine.wiring)
      doubt(observe(machine, site), 'unknown_value', 'standard input, which the program runs');
  }
}

/** Any library call on a process or with one. It gives the list of words where the call is their accessor. */
export function followProcesses(machine: Machine, call: Call, result: HeapObject | undefined): Value | undefined {
  const operands = operandsOf(call);
  const handles = operands.filter((value) => processesOf(value).length > 0);
  const processes = new Set(handles.flatMap(processesOf));
  if (processes.size === 0 || !machine.live) return undefined;
  // A writer that wraps a process's stream leads into the process too.
  if (result && !origins.has(result) && !OUTPUT.test(call.name)) origins.set(result, [...processes]);
  const data = operands.filter((value) => !handles.includes(value) && !objectsOf(value).some(({ path }) => path));
  for (const process of processes) {
    const { owner, rule, lineInput, judged } = process;
    if (`${call.name}()` === rule.words?.kept_in && argumentsOf(call).length === 0)
      return read(owner, rule.words.kept_in);
    // Judged again from a callback or a helper, the same words would seem to have a second path.
    const known = judged && judged.list === read(owner, WORDS) ? judged.input : lineInput;
    const input = known ?? judgeWords(machine, process, wordsOf(process));
    const [first, second] = call.args;
    if (first && second) judgeVariable(machine, process, textOf(first) ?? '', second);
    else if (first && /dir|^envs?$/i.test(call.name)) judgeOption(machine, process, input, call.name, first);
    for (const value of WRITES.test(call.name) ? data : [])
      judgeInput(machine, process, input, written(machine, value));
  }
  return undefined;
}

/** `process.name = value`. */
export function followAssignment(machine: Machine, target: Value, name: string, value: Value): void {
  for (const process of processesOf(target)) {
    const words = name === process.rule.words?.kept_in ? wordsIn(value) : wordsOf(process);
    const input = process.lineInput ?? judgeWords(machine, process, words);
    judgeOption(machine, process, input, name, written(machine, value));
  }
}

function written(machine: Machine, value: Value): Value {
  return machine.noted(value, () => 'given to the process');
}
