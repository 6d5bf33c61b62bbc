// What keeps a sink from being cleared although the value that its rule names is harmless.
import type { SinkRule } from '../../rules/schema.js';
import { argumentsOf, type Call } from '../calls/call.js';
import { openedFileIn } from '../commands/opened-files.js';
import { has } from '../defences/defence.js';
import { attributeKind, htmlContext } from '../defences/html-context.js';
import { quoteIn, shellContext } from '../defences/quotes.js';
import { guardedMarks } from '../interpreter/guards.js';
import { historyOf } from '../state/history.js';
import type { Machine } from '../state/machine.js';
import { deepMarksOfAll, fieldsOf } from '../values/containers.js';
import { isInput, isUnrestricted, type Mark, TRAIT } from '../values/marks.js';
import { skeletonOf } from '../values/text.js';
import { isPrimitive, objectsOf, type Value } from '../values/values.js';

/** Completes "the value comes from …". `values` are the arguments that the rule names. */
type Doubter = (machine: Machine, call: Call, values: readonly Value[]) => string | undefined;

function inputIn(machine: Machine, values: readonly Value[]): readonly Mark[] {
  return guardedMarks(machine, deepMarksOfAll(values)).filter((mark) => isInput(mark) && isUnrestricted(mark));
}

function otherInput(machine: Machine, call: Call, values: readonly Value[]): readonly Mark[] {
  return inputIn(
    machine,
    argumentsOf(call).filter((value) => !values.includes(value)),
  );
}

const chosenKeywords: Doubter = (machine, { rest, syntax }) => {
  const [input] = rest && syntax?.args.some(({ spread }) => spread === 'fields') ? inputIn(machine, [rest]) : [];
  return input && `${input.label}, which chooses the call's named arguments`;
};

const QUOTED_PLACE = /(?<=['"]%?)(?:\?|%s|%\(\w+\)s)(?=%?['"])/g;
const RUNS_PARAMETER =
  /\b(?:exec(?:ute)?\s*\(\s*|sp_executesql\s+|execute\s+immediate\s+|prepare\s+\w+\s+from\s+)[@:?$%]/i;
const COMPARED_PLACE = /\bwhere\b.*=\s*\?/is;
/** These drivers write each value into the query's text themselves, and an object as `name` = value. */
const EXPANDS_OBJECTS = /^create(?:Connection|Pool)\(/;

const boundValues: Doubter = (machine, call, values) => {
  const query = values.map(skeletonOf).join(' ');
  const isQuoted = [...query.matchAll(QUOTED_PLACE)].some(({ index }) => quoteIn(query.slice(0, index), true));
  const isRun = RUNS_PARAMETER.test(query);
  const takesObjects =
    call.name === 'query' &&
    COMPARED_PLACE.test(query) &&
    objectsOf(call.receiver).some((client) => historyOf(client).some((done) => EXPANDS_OBJECTS.test(done)));
  const addsPlace = values.some(({ marks }) => marks.some(({ defence }) => has(defence, 'sql_literal')));
  const inputs = isQuoted || isRun || takesObjects || addsPlace ? otherInput(machine, call, values) : [];
  const [input] = inputs;
  if (isRun) return `${input?.label ?? 'a value'}, which is bound to a parameter that the query runs`;
  if (input && addsPlace) return `${input.label}, which may be bound to a ? inside the escaped text`;
  if (input && isQuoted) return `${input.label}, whose placeholder stands between quotes that a driver's own would end`;
  const object = inputs.find(({ origin, traits }) => origin === 'request' && !(traits & TRAIT.text));
  return object && `${object.label}, which may be an object that the driver writes as a comparison`;
};

const HOST_PLACE = /^(?:\w+:\/\/[^/?#]*)?\{\w+\}/;

const hostPlace: Doubter = (machine, call, values) => {
  const [input] = values.some((value) => HOST_PLACE.test(skeletonOf(value))) ? otherInput(machine, call, values) : [];
  return input && `${input.label}, which may fill the place in the address's host`;
};

const BASE = /^(?:base_?(?:url|uri|address)|prefix_?url|url)$/i;

const clientBase: Doubter = (machine, { receiver }) => {
  const settings = objectsOf(receiver).flatMap((client) => {
    const options = client.made?.args.flatMap(objectsOf).filter(({ form }) => form === 'map') ?? [];
    return [...(client.made?.named ?? []), ...[client, ...options].flatMap(fieldsOf)];
  });
  const [input] = inputIn(
    machine,
    settings.filter(([name]) => BASE.test(name)).map(([, value]) => value),
  );
  return input && !(input.traits & TRAIT.fixed_host)
    ? `${input.label}, which is in the client's own address`
    : undefined;
};

const runVariable: Doubter = (_machine, _call, values) => {
  const line = values.map(skeletonOf).join(' ');
  for (const { 0: name, index } of line.matchAll(/\$\{?[A-Za-z_]\w*\}?/g)) {
    const { isProgram, isRunAgain } = shellContext(line.slice(0, index));
    if (isRunAgain || (isProgram && line[index + name.length] !== '/'))
      return `the variable ${name}, whose text is run`;
  }
  return undefined;
};

/** Text that is marked as safe and filled later has its values escaped, which suffices only between tags and in plain attributes. */
const laterPlace: Doubter = (_machine, { name }, values) => {
  const text = name === 'Markup' ? values.map(skeletonOf).join('') : '';
  for (const { index } of text.matchAll(/\{\w*\}|%s/g)) {
    const context = htmlContext(text.slice(0, index));
    const isPlain =
      context.in === 'attribute' &&
      context.quote &&
      attributeKind(context.tag, context.name, context.value) === 'plain';
    if (context.in !== 'text' && !isPlain) return 'whatever fills its place later, where escaping may not suffice';
  }
  return undefined;
};

/** Where types are declared, a parser takes a document as a stream, and a text as its address. */
const documentAddress: Doubter = (machine, { name }, values) => {
  const takesAddress =
    machine.frame.file.language.semantics.declaredTypes && /^(?:parse|read|build|Load|Create)$/.test(name);
  const [input] = takesAddress
    ? inputIn(
        machine,
        values.filter(({ shapes }) => shapes.every(isPrimitive)),
      )
    : [];
  return input && `${input.label}, which the parser may take for the address of a document`;
};

const DOUBTERS: Record<string, Doubter[]> = {
  sql: [boundValues],
  html: [laterPlace],
  request: [chosenKeywords, hostPlace, clientBase],
  command: [chosenKeywords, runVariable, (machine, _call, values) => openedFileIn(machine, values)],
  path: [chosenKeywords],
  xml: [chosenKeywords, documentAddress],
  deserialize: [chosenKeywords],
};

export function otherDoubt(
  machine: Machine,
  { category }: SinkRule,
  call: Call,
  values: readonly Value[],
): string | undefined {
  for (const doubter of Object.hasOwn(DOUBTERS, category) ? (DOUBTERS[category] as Doubter[]) : []) {
    const what = doubter(machine, call, values);
    if (what) return what;
  }
  return undefined;
}
