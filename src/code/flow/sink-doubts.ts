// What keeps a sink from being cleared although the value that its rule names is harmless.
import type { SinkRule } from '../rules/schema.js';
import { argumentsOf, type Call } from './call.js';
import { deepMarksOfAll, fieldsOf } from './containers.js';
import { quoteIn, shellContext } from './defences/quotes.js';
import { guardedMarks } from './guards.js';
import { historyOf } from './history.js';
import type { Machine } from './machine.js';
import { isInput, isUnrestricted, type Mark, TRAIT } from './marks.js';
import { skeletonOf } from './text.js';
import { objectsOf, type Value } from './values.js';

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
  const inputs = isQuoted || isRun || takesObjects ? otherInput(machine, call, values) : [];
  const [input] = inputs;
  if (input && isRun) return `${input.label}, which is bound to a parameter that the query runs`;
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

const DOUBTERS: Record<string, Doubter[]> = {
  sql: [boundValues],
  request: [chosenKeywords, hostPlace, clientBase],
  command: [chosenKeywords, runVariable],
  path: [chosenKeywords],
  xml: [chosenKeywords],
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
