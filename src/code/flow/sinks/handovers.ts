// Input that goes where the engine cannot vouch for it. Some sink is always unlisted, so a new handover proves no fix.
import { sha256 } from '../../../core/hash.js';
import { splitFunctionId } from '../../index/program.js';
import { LOST } from '../../ir/partial-text.js';
import { ANY_INPUT, type Handover, handoverName } from '../../names/handovers.js';
import { EVERY_CATEGORY } from '../../rules/rule-set.js';
import type { SinkRule } from '../../rules/schema.js';
import type { SymbolRules } from '../../rules/symbols.js';
import { argumentsOf, type Call } from '../calls/call.js';
import { guardedMarks } from '../interpreter/guards.js';
import { applies, chosenArguments } from '../libraries/conditions.js';
import { read } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { deepMarksOfAll, holdsMark } from '../values/containers.js';
import { plainKey } from '../values/keys.js';
import { type Mark, TRAIT } from '../values/marks.js';
import { inputsOf } from '../values/merged-inputs.js';
import { skeletonOf } from '../values/text.js';
import { objectsOf, possibleTexts, type Value } from '../values/values.js';
import { outlineDigest } from './placement.js';

type Target = Pick<Handover, 'place' | 'outline' | 'scope' | 'categories'>;

const SEARCHED_DEPTH = 4;
/** A library's functions that send their argument as JSON, or log it. */
const SENDS_DATA = /\.(?:json|jsonify|json_?response)$|^(?:console|logging|log|log\/slog)\./i;
/** Tags that hold code of the host language, as in ERB, Mako, FreeMarker, Smarty and Blade. */
const CODE_TAG = /<[%#?]|[#$]\{|\{[$!]/;
const BRACE_TAG = /\{[{%]/;
/** What Jinja, Twig and Blade let every template read. */
const AMBIENT_NAME = /\b(?:request|session|g|config|old|get_flashed_messages)\s*[.[(]|\$_[A-Z]/;
/** As in Haml and Slim. */
const INDENTED_OUTPUT = /[!=]=|=[\s@]/;
const DIGEST_LENGTH = 8;

function isOpenInput({ origin, traits, clears }: Mark): boolean {
  return origin === 'request' && !(traits & TRAIT.number) && clears !== EVERY_CATEGORY;
}

export function noteHandover(machine: Machine, marks: readonly Mark[], target: () => Target): void {
  if (machine.wiring || !machine.live || !marks.some(isOpenInput)) return;
  const where = target();
  for (const { key, label } of guardedMarks(machine, marks).filter(isOpenInput).flatMap(inputsOf))
    record(machine, plainKey(key) || label, where);
}

function record({ recorder, root }: Machine, input: string, target: Target): void {
  const { path } = splitFunctionId(root.functionId);
  for (const { entry: step, functionId } of [root, ...(root.alike ?? [])]) {
    const entry = step?.note.replace(/^entry point /, '') ?? '';
    recorder.sharedInput.add([path, functionId, handoverName({ entry, input, ...target })].join('\0'));
  }
}

function mayFetchInput(template: string): boolean {
  if (template.includes(LOST)) return true;
  return CODE_TAG.test(template) || (BRACE_TAG.test(template) ? AMBIENT_NAME : INDENTED_OUTPUT).test(template);
}

/** The code of a template that is written as a string is not read. It may write input that the call is not given. */
export function noteTemplateHandover(machine: Machine, rules: SymbolRules, name: string, call: Call): void {
  if (machine.wiring || !machine.live || rules.sanitizers.some(({ template }) => template)) return;
  const templates = rules.sinks
    .flatMap(({ category, argument }) => (category === 'template' ? chosenArguments(call, argument) : []))
    .flatMap((value) => [skeletonOf(value), ...possibleTexts(value)]);
  for (const template of templates.filter(mayFetchInput))
    record(machine, ANY_INPUT, {
      place: `the inline template of ${name}`,
      outline: sha256(template).slice(0, DIGEST_LENGTH),
      scope: 'for',
      categories: ['html'],
    });
}

/** A header is a redirect only under some names, and of the others the rule says nothing. */
function sinksThatJudge(machine: Machine, { sinks }: Pick<SymbolRules, 'sinks'>, call: Call): SinkRule[] {
  return sinks.filter((rule) => !rule.assigned && (rule.category !== 'redirect' || applies(machine, rule, call)));
}

/** Of a command, the words are judged. What the program does with its environment or its input is not known. */
function judgedArguments({ argument, field, category }: SinkRule, call: Call): Value[] {
  const values = field ? [] : chosenArguments(call, argument);
  return category === 'command'
    ? values.filter((value) => !objectsOf(value).some(({ form }) => form === 'map'))
    : values;
}

/** A call that leaves the project, or an assignment to a library's object. */
export function noteCallHandover(machine: Machine, rules: SymbolRules, name: string, call: Call): void {
  const given = argumentsOf(call);
  if (machine.wiring || given.length === 0) return;
  // What a query gives back is followed. What it does with its bound values is not.
  const isRead = rules.sources.length > 0 && !rules.sinks.some(({ category }) => category === 'sql');
  const isFollowed = isRead || [rules.passes, rules.guards, rules.renders].some((list) => list.length > 0);
  const isDefence = rules.sanitizers.some(({ judged }) => judged.length === 0);
  if (isFollowed || isDefence || !holdsMark(given, isOpenInput, SEARCHED_DEPTH)) return;
  const sinks = sinksThatJudge(machine, rules, call);
  const judged = sinks.flatMap((rule) => judgedArguments(rule, call));
  const others = given.filter((value, index) => !judged.includes(value) && !(index === 0 && SENDS_DATA.test(name)));
  noteHandover(machine, deepMarksOfAll(others, SEARCHED_DEPTH), () => ({
    place: `${name} (${[call.args.length, ...call.named.keys()].join(' ')})`,
    outline: outlineDigest(others.filter(({ marks }) => marks.some(isOpenInput))),
    scope: 'but',
    categories: [...new Set(sinks.map(({ category }) => category))].filter((category) => category !== 'command'),
  }));
}

/** A command that input cannot take over may still open the file, or call the address, that the input names. */
export function noteProgramHandover(machine: Machine, marks: readonly Mark[]): void {
  noteHandover(machine, marks, () => ({ place: 'a program', scope: 'but', categories: ['command'] }));
}

/** What a handler returns may become a page or a header. With `isJudgedAsPage`, a sink judges its text. */
export function noteReplyHandover(machine: Machine, reply: Value, isJudgedAsPage: boolean): void {
  const objects = objectsOf(reply);
  const isWhole = objects.length === reply.shapes.length;
  // A library's reply got its input through a call, which is a handover of its own.
  if (isWhole && objects.every(({ madeBy }) => madeBy?.rules.sources.length === 0)) return;
  const isData = isWhole && objects.every((object) => object.form === 'map' && !read(object, 'headers'));
  if (isData) return;
  const isList = objects.some(({ form }) => form === 'list');
  noteHandover(machine, deepMarksOfAll([reply], SEARCHED_DEPTH), () => ({
    place: `the reply (${isList ? 'a list' : 'a value'})`,
    outline: outlineDigest([reply]),
    scope: 'for',
    categories: isJudgedAsPage && !isList ? ['redirect'] : ['html', 'redirect'],
  }));
}
