import { MAX_CALL_TARGETS } from '../../limits.js';
import { storeOfMarks, storeWords } from '../libraries/storage.js';
import type { Machine } from '../state/machine.js';
import { isInput, type Mark, TRAIT, withTraits } from '../values/marks.js';
import { join, unknownValue, type Value, withMarks } from '../values/values.js';
import type { Call } from './call.js';
import { callClosures } from './calls.js';
import { classAt, findMethods, standInFor } from './classes.js';

/** When the receiver's type is unknown, the few methods of the project with that name are all that it can mean. */
export function callByName(machine: Machine, call: Call): Value | undefined {
  const { language } = machine.frame.file;
  if (call.syntax?.callee.kind !== 'member' || call.receiver?.marks.some(isInput)) return callOfModel(machine, call);
  if (language.semantics.shortLibraryNames && /^[A-Z][a-z]*$|^(Write|Read|Serve)[A-Z]/.test(call.name))
    return undefined;
  if (language.semantics.declaredTypes && !isWorthGuessing(machine, call)) return undefined;
  const references = machine.program.methodsNamed(call.name, language);
  if (references.length === 0 || references.length > MAX_GUESSES) return undefined;
  const closures = references.flatMap(({ file, index }) => {
    const owner = file.facts.functions[index]?.owner;
    const made = owner === undefined ? undefined : classAt(machine, { file, index: owner });
    return made ? findMethods(machine, made, call.name, standInFor(machine, made)) : [];
  });
  if (closures.length === 0) return undefined;
  const guess = (value: Value): Value => withMarks(value, withTraits(value.marks, TRAIT.guessed));
  const named = new Map([...call.named].map(([name, value]) => [name, guess(value)]));
  const result = machine.maybe(() => callClosures(machine, closures, { ...call, args: call.args.map(guess), named }));
  return join(result, unknownValue(`${call.name}() of an object of unknown type`));
}

const MAX_GUESSES = 3;

/** What a template shows of a stored record may come from a method of its model, which decides what is in it. */
export function callOfModel(machine: Machine, call: Call): Value | undefined {
  const { file } = machine.frame;
  const { marks = [] } = call.receiver ?? {};
  if (!file.ir.template || !marks.some(isInput) || marks.some(({ origin }) => origin === 'request')) return undefined;
  const references = machine.program.methodsNamed(call.name, file.language);
  const stores = storeOfMarks(marks);
  const closures = references.slice(0, MAX_CALL_TARGETS).flatMap(({ file: home, index }) => {
    const owner = home.facts.functions[index]?.owner;
    const name = home.facts.classes[owner ?? -1]?.name ?? '';
    if (owner === undefined || storeWords(name).join() !== [...new Set(stores)].join()) return [];
    const made = classAt(machine, { file: home, index: owner });
    return findMethods(machine, made, call.name, withMarks(standInFor(machine, made), marks));
  });
  if (closures.length === 0) return undefined;
  return join(
    machine.maybe(() => callClosures(machine, closures, call)),
    unknownValue(`${call.name}() of a stored record`),
  );
}

/**
 * Where types are declared, the project's objects seldom lose theirs, so such a receiver is most likely a library's.
 * A guess is made only to follow input, and never on top of another.
 */
function isWorthGuessing(machine: Machine, call: Call): boolean {
  const isCertainInput = (mark: Mark): boolean => isInput(mark) && !(mark.traits & TRAIT.guessed);
  return !machine.rules.method(call.name, ['list', 'map']) && call.args.some(({ marks }) => marks.some(isCertainInput));
}
