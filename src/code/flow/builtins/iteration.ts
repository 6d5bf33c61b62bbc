// Operations that call a function for each entry of a container.

import { NO_RULES } from '../../rules/symbols.js';
import type { Call } from '../calls/call.js';
import { isLibraryFunction } from '../calls/callbacks.js';
import { makeLazy } from '../calls/deferred.js';
import { assume, ofEveryItem } from '../interpreter/guards.js';
import { iterable } from '../interpreter/iterables.js';
import { forEachEntry } from '../interpreter/loops.js';
import { read } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import {
  addContent,
  deepMarks,
  deepMarksOfAll,
  elementOf,
  forgetOrder,
  KEYS,
  keyOf,
  knownItems,
  listValue,
  newList,
  push,
} from '../values/containers.js';
import { copyOf } from '../values/copies.js';
import { type Assurance, both, either, factsWhen, NO_ASSURANCES, withFacts } from '../values/facts.js';
import { derived, isInput, TRAIT } from '../values/marks.js';
import {
  FALSE,
  join,
  joinAll,
  NOTHING,
  NULL,
  objectsOf,
  opaque,
  type Shape,
  SOME_CONSTANT,
  shaped,
  TRUE,
  type Value,
} from '../values/values.js';
import { invoke, isCallable } from './callbacks.js';
import { blurred } from './exactness.js';
import type { Implementation } from './run.js';

interface Turn {
  item: Value;
  result: Value;
  /** Where the item stands for any of many, what tells it from the others. */
  serial: string | undefined;
}

function isList(value: Value): boolean {
  return objectsOf(value).some(({ form }) => form === 'list');
}

/** An iteration applies to any list, and to anything else that is given a function. */
function iteration(
  finish: (machine: Machine, receiver: Value, turns: Turn[]) => Value,
  runs: 'every turn' | 'some turns' | 'when read',
): Implementation {
  return (machine, receiver, [callback, ...others], call) => {
    const isModelled = (shape: Shape): boolean => isLibraryFunction(shape) && shape.symbol?.rules !== NO_RULES;
    const isLibrary = callback?.shapes.some(isList(receiver) ? isLibraryFunction : isModelled);
    if (!callback || !(isLibrary || isCallable(callback))) return undefined;
    // A callback that takes its item by reference changes the container.
    if (callback.shapes.some((shape) => shape.kind === 'function' && shape.ir.parameters[0]?.byReference))
      return undefined;
    const { lazyIterations, mapItems } = machine.frame.file.language.semantics;
    const run = (): Value => {
      const turns: Turn[] = [];
      forEachEntry(machine, iterable(machine, receiver), mapItems === 'keys', (item, key, serial) => {
        const args = argumentsOfTurn(machine, { callback, receiver, item, key, others, call });
        const turn = (): Value => invoke(machine, callback, args);
        turns.push({ item, serial, result: runs === 'every turn' ? turn() : machine.maybe(turn) });
      });
      const result = finish(machine, receiver, turns);
      // Further lists may be longer than the first.
      return others.some(isList) ? blurred(machine, result) : result;
    };
    const isLazy = runs === 'when read' && (lazyIterations || objectsOf(receiver).some(({ unordered }) => unordered));
    return isLazy ? makeLazy(machine, run(), receiver, () => elementOf(machine, run()), callback) : run();
  };
}

interface TurnParts {
  callback: Value;
  receiver: Value;
  item: Value;
  key: Value;
  /** The arguments after the callback. */
  others: Value[];
  call: Call;
}

function argumentsOfTurn(machine: Machine, { callback, receiver, item, key, others, call }: TurnParts): Value[] {
  const { callbacksGet } = machine.frame.file.language.semantics;
  if (callbacksGet === 'key and container') return [item, key, receiver];
  const parameters =
    callback.shapes.flatMap((shape) => (shape.kind === 'function' ? [shape.ir.parameters] : []))[0] ?? [];
  const isMap = objectsOf(receiver).some(({ form }) => form === 'map');
  if (callbacksGet === 'pairs' && !call.name.endsWith('_index')) {
    if (parameters.length > 1 && isList(receiver)) return parameters.map(() => elementOf(machine, item));
    if (call.name.endsWith('_value')) return [item];
    if (parameters.length === 1 && isMap) return [listValue(machine, [key, item])];
  }
  // Further arguments are more lists to take items from, a value for each turn, or a choice of keys over items.
  if (others.length > 0) {
    const further = joinAll([key, ...others.map((other) => (isList(other) ? elementOf(machine, other) : other))]);
    return [isMap ? join(item, key) : item, ...parameters.slice(1).map(() => further)];
  }
  return parameters[1] && !parameters[1].default && !parameters[1].rest ? [item, key] : [item];
}

/** An item that passed a test is as the test left it. */
function passing(machine: Machine, turns: Turn[]): Value {
  const kept = turns.filter(({ result }) => machine.truth(result) !== false);
  return joinAll(
    kept.map(({ item, result }) => {
      if (!result.facts) return item;
      const start = machine.heap.checkpoint();
      machine.heap.set(machine.frame.scope, '#item', item);
      assume(machine, result, true);
      const checked = machine.frame.scope.cells?.get('#item')?.value ?? item;
      machine.heap.undo(start);
      return checked;
    }),
  );
}

/** `any` stops at the first result that is true, and `all` at the first that is false. */
function search(stopsAt: boolean): Implementation {
  return iteration((_machine, receiver, turns) => {
    // One item that passes a test says nothing of the rest.
    const ofItems = ({ item, serial }: Turn): string[] => (serial ? deepMarks(item).map(({ key }) => key) : []);
    const [first, ...rest] = turns.map((turn) =>
      factsWhen(turn.result, stopsAt).filter(({ key }) => !ofItems(turn).some((own) => key.startsWith(own))),
    );
    const ifStopped = rest.reduce(either, first ?? NO_ASSURANCES);
    // Where there may have been no turn at all, only the items themselves were tested.
    const isCounted = knownItems(receiver)?.length === turns.length;
    const ofAll = ({ item, result, serial }: Turn): readonly Assurance[] => {
      const assurances = factsWhen(result, !stopsAt);
      if (serial) return ofEveryItem(assurances, serial);
      return assurances.filter(({ key }) => isCounted || item.marks.some((mark) => mark.key === key));
    };
    const ifNot = turns.map(ofAll).reduce(both, NO_ASSURANCES);
    return withFacts(join(TRUE, FALSE), stopsAt ? ifStopped : ifNot, stopsAt ? ifNot : ifStopped);
  }, 'some turns');
}

/** PHP's arrays keep their keys, and input chooses those too. */
function keepsKeys(machine: Machine, receiver: Value): boolean {
  return machine.frame.file.language.semantics.valueArrays === true && receiver.marks.some(isInput);
}

function withKeysOf(machine: Machine, receiver: Value, items: Value): Value {
  const list = newList(machine, [], items);
  addContent(machine, list, keyOf(receiver), KEYS);
  return shaped(list);
}

/** What is mapped may be an optional value or a stream, which then stands for its content. */
function mapped(machine: Machine, receiver: Value, results: Value[]): Value {
  const { lazyIterations, declaredTypes, extensionMethods } = machine.frame.file.language.semantics;
  // C#'s `Select` always gives a sequence.
  const isSequence = lazyIterations && (!declaredTypes || extensionMethods);
  if (isSequence || objectsOf(receiver).some(({ form }) => form === 'list' || form === 'map')) {
    const list = newList(machine, [], joinAll(results));
    if (machine.frame.file.language.semantics.valueArrays) addContent(machine, list, keyOf(receiver), KEYS);
    return shaped(list);
  }
  if (keepsKeys(machine, receiver)) return withKeysOf(machine, receiver, joinAll(results));
  const instances = results.filter((result) => objectsOf(result).some((object) => object.class));
  return join(opaque(deepMarksOfAll(results)), joinAll(instances));
}

export const ITERATION_OPERATIONS = {
  // Some languages give the receiver back.
  each: iteration((_machine, receiver) => join(NULL, receiver), 'every turn'),
  any: search(true),
  all: search(false),
  find_index: iteration(
    (_machine, receiver) => opaque(derived(receiver.marks, 'position', TRAIT.number)),
    'some turns',
  ),
  // In several languages `map` and `filter` are lazy, so that a turn may never run.
  map: iteration((machine, receiver, turns) => {
    const results = turns.map(({ result }) => result);
    return knownItems(receiver)?.length === turns.length
      ? listValue(machine, results)
      : mapped(machine, receiver, results);
  }, 'when read'),
  flat_map: iteration((machine, receiver, turns) => {
    const results = turns.map(({ result }) => (isList(result) ? join(result, elementOf(machine, result)) : result));
    return mapped(machine, receiver, results);
  }, 'when read'),
  filter: iteration((machine, receiver, turns) => {
    const kept = passing(machine, turns);
    if (objectsOf(receiver).some(({ form }) => form === 'map')) {
      if (machine.wiring) return receiver;
      const copy = copyOf(machine, receiver, () => false);
      for (const object of objectsOf(copy)) forgetOrder(machine, object);
      return copy;
    }
    if (keepsKeys(machine, receiver)) return withKeysOf(machine, receiver, kept);
    return isList(receiver) ? listValue(machine, [], kept) : join(SOME_CONSTANT, kept);
  }, 'when read'),
  find: iteration((machine, _receiver, turns) => join(NULL, passing(machine, turns)), 'some turns'),
  reduce: (machine, receiver, [callback, initial]) => {
    if (!isCallable(callback)) return undefined;
    const holder = newList(machine, []);
    push(machine, holder, initial ?? elementOf(machine, receiver));
    // The order of the turns is not kept, so each may get any earlier total.
    const anyItem = elementOf(machine, receiver);
    forEachEntry(machine, receiver, false, (_item, key) => {
      const total = read(holder, '0') ?? NOTHING;
      machine.heap.set(holder, '0', join(total, invoke(machine, callback, [total, anyItem, key])));
    });
    return join(elementOf(machine, shaped(holder)), initial ? NOTHING : NULL);
  },
} satisfies Record<string, Implementation>;
