// Following values into the templates and included files that a call names.

import type { LoadedFile } from '../../index/program.js';
import { lineOf } from '../../ir/position.js';
import { MAX_CALL_DEPTH, MAX_CALL_TARGETS, MAX_CHOSEN_FUNCTIONS } from '../../limits.js';
import type { RenderRule } from '../../rules/schema.js';
import { escapingOf, whileRendering } from '../defences/template-escaping.js';
import { underAnyKey } from '../interpreter/members.js';
import { takenFromFile } from '../interpreter/settings.js';
import { runBody } from '../interpreter/statements.js';
import { chosenArguments } from '../libraries/conditions.js';
import { noteHandover } from '../sinks/handovers.js';
import { read, type Scope } from '../state/heap.js';
import type { Frame, Machine } from '../state/machine.js';
import { deepMarksOfAll, fieldsOf, holdsInput, REST } from '../values/containers.js';
import { TRAIT } from '../values/marks.js';
import {
  isPrimitive,
  join,
  NOTHING,
  objectsOf,
  pieceOf,
  possibleTexts,
  shaped,
  unknownValue,
  type Value,
} from '../values/values.js';
import type { Call } from './call.js';
import { computedViews, guessedViews } from './guessed-views.js';

const NAMES_NO_TEMPLATE = /^(?:redirect:|forward:|$)/;

const MARKUP = /<\/?[a-z][\w-]*[\s>]/i;

/** Gives false if the result may hold unescaped input that no sink in the template answers for. */
export function renderTemplate(machine: Machine, rule: RenderRule, call: Call): boolean {
  if (machine.wiring) return true;
  const { frame, heap, program } = machine;
  const names = chosenArguments(call, rule.template).flatMap((value) => [
    ...possibleTexts(value),
    ...objectsOf(value).flatMap(({ made }) => possibleTexts(made?.args[0])),
  ]);
  const files = names.flatMap((name) => program.templatesNamed(name, frame.file));
  const keywords = heap.object('map');
  for (const [name, value] of call.named) heap.set(keywords, name, value);
  if (call.rest) heap.set(keywords, REST, call.rest);
  const given = [
    shaped(keywords),
    ...chosenArguments(call, rule.context),
    ...(rule.context.includes('models') ? machine.root.models : []),
  ];
  const isComputed = names.length === 0 && call.syntax && !frame.file.ir.template;
  const isUnread = files.length === 0 && names.some((name) => !NAMES_NO_TEMPLATE.test(name));
  if ((isComputed || isUnread) && holdsInput(given)) {
    const which = isUnread ? 'that is missing, or of a kind that is not read' : 'whose name is only known at run time';
    const reason = `input is passed to a template ${which}`;
    machine.recorder.blindSpot({ file: call.file, line: lineOf(call.at), kind: 'dynamic_call', reason });
  }
  const context = [
    ...given.map((value) => passedOn(machine, value, value.shapes[0] !== keywords)),
    ...(frame.file.ir.template ? visibleVariables(machine) : []),
  ];
  const escaping = escapingOf(machine, rule, call);
  // Text with no tags, such as a setting or a letter, is a page only if it is sent as one.
  const isPlainText = ({ path }: LoadedFile): boolean =>
    !frame.file.ir.template && escaping(path) !== true && !/\.html?\b/.test(path) && !MARKUP.test(program.textOf(path));
  for (const file of followed(machine, files)) {
    const scope = heap.scope(file);
    scope.context = context;
    const run = (): void => void machine.maybe(() => runFile(machine, file, scope));
    whileRendering(
      machine,
      isPlainText(file) && !machine.flags.has('templates_unescaped') ? () => true : escaping,
      run,
    );
  }
  noteHandover(machine, deepMarksOfAll(given), () => ({
    place: `a template (${names.join(' ')})`,
    scope: 'for',
    categories: files.length > 0 ? ['redirect'] : ['html', 'redirect'],
  }));
  const guessed = rule.context.includes('models')
    ? guessedViews(machine, call.args[0])
    : computedViews(machine, chosenArguments(call, rule.template)[0], context);
  const others = guessed?.files.filter((each) => !files.includes(each)) ?? [];
  for (const file of followed(machine, others, MAX_CHOSEN_FUNCTIONS)) {
    const scope = Object.assign(heap.scope(file), { context: guessed?.context });
    whileRendering(machine, escaping, () => void machine.maybe(() => runFile(machine, file, scope)));
  }
  return files.length > 0 ? !files.some(isPlainText) : names.every((name) => escaping(name) === true);
}

/** A copy of a map of variables, with this line on the path of each. With `mayOverride`, an unknown key may be a known one. */
function passedOn(machine: Machine, holder: Value, mayOverride: boolean): Value {
  const note = (): string => 'passed to the template';
  const [map] = objectsOf(holder);
  if (holder.shapes.length > 1 || map?.form !== 'map') return machine.noted(holder, note);
  const copy = machine.heap.object('map');
  for (const [name, value] of fieldsOf(map)) {
    const overridden = mayOverride ? join(value, underAnyKey(map, name)) : value;
    machine.heap.set(copy, name, machine.noted(overridden, note));
  }
  const rest = read(map, REST);
  return shaped(copy, rest ? machine.noted(rest, note).marks : holder.marks);
}

/** An included template sees the variables of the one that includes it. */
function visibleVariables(machine: Machine): Value[] {
  const own = machine.heap.object('map');
  let scope = machine.frame.scope;
  for (; ; scope = scope.parent) {
    for (const [name, value] of fieldsOf(scope)) machine.heap.set(own, name.replace(/^\$|#.*/g, ''), value);
    if (!scope.parent) break;
  }
  return [shaped(own), ...(scope.context ?? [])];
}

/** PHP's `include`: the file's top-level code runs with the variables of the code that includes it. */
export function includeFile(machine: Machine, name: Value): Value | undefined {
  const { frame, program } = machine;
  const files = possibleTexts(name).flatMap((specifier) => {
    const target = program.resolveImport(specifier, frame.file);
    return (target && 'file' in target && program.files.get(target.file)) || [];
  });
  if (files.length === 0) return undefined;
  return machine.branch(followed(machine, files), (file) => {
    const scope = machine.heap.scope(file);
    frame.scope.cells ??= new Map();
    frame.scope.captured = true;
    // One map of cells serves both scopes, and the older birth makes every write to it journalled.
    Object.assign(scope, { cells: frame.scope.cells, birth: frame.scope.birth, context: frame.scope.context });
    const before = new Set(fieldsOf(scope).map(([, value]) => value));
    const result = runFile(machine, file, scope);
    for (const [variable, value] of fieldsOf(scope)) {
      if (!before.has(value)) machine.heap.set(scope, variable, takenFromFile(machine, file, value));
    }
    return takenFromFile(machine, file, result);
  });
}

/** A file that is chosen at run time may assign any variable of the code that includes it. */
export function includeUnknown(machine: Machine): Value {
  const { scope } = machine.frame;
  const what = 'a file that is chosen at run time';
  for (const [name, value] of machine.wiring ? [] : fieldsOf(scope)) {
    if (name.startsWith('$') && value.marks.length === 0 && value.shapes.every(isPrimitive))
      machine.heap.set(scope, name, join(value, pieceOf(unknownValue(what), name)));
  }
  return unknownValue(what);
}

function followed(machine: Machine, files: readonly LoadedFile[], limit = MAX_CALL_TARGETS): LoadedFile[] {
  for (const file of files.slice(limit)) leaveOut(machine, file, `more than ${limit} files fit the name`);
  return files.slice(0, limit);
}

function leaveOut({ frame, recorder }: Machine, file: LoadedFile, why: string): void {
  const reason = `${file.path} is not followed from here: ${why}`;
  recorder.cut.add(file.functionId(0));
  recorder.blindSpot({ file: frame.file.path, line: lineOf(frame.at), kind: 'bound', reason });
}

function runFile(machine: Machine, file: LoadedFile, scope: Scope): Value {
  const { frame, recorder } = machine;
  for (let open: Frame | undefined = frame; open; open = open.caller) {
    if (open.file === file && open.index === 0 && open.depth > 0) return NOTHING;
  }
  if (frame.depth >= MAX_CALL_DEPTH) {
    leaveOut(machine, file, 'calls are nested too deep');
    return unknownValue(`${file.path}, which was not followed`, TRAIT.bounded);
  }
  recorder.edge(frame.file.functionId(frame.index), file.functionId(0));
  recorder.ran.add(file.functionId(0));
  return machine.inFrame(file, 0, scope, frame.idle, (inner) => {
    if (file.ir.template) inner.detourEnd = undefined;
    return runBody(machine);
  });
}
