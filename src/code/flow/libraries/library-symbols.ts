import type { SourceRule } from '../../rules/schema.js';
import { type LibrarySymbol, NO_RULES } from '../../rules/symbols.js';
import { sanitisedBy } from '../defences/apply.js';
import { namedObject, symbolValue } from '../resolution/names.js';
import type { HeapObject } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { type Mark, NO_MARKS, newMark, TRAIT, traitMask } from '../values/marks.js';
import { opaque, shaped, unknownMark, type Value } from '../values/values.js';
import { marksOfTemporaryName } from './temporary-files.js';

export function sourceValue(machine: Machine, rule: SourceRule, name: string): Value {
  return opaque([sourceMark(machine, rule, name, name)]);
}

export function sourceMark(machine: Machine, rule: SourceRule, key: string, label: string): Mark {
  // A function that start-up merely tries may be a handler. What it reads must not stay for every request to find.
  if (machine.tries) return unknownMark(label);
  if (rule.origin === 'request' && machine.root.entry) machine.recorder.readsInput = true;
  const what = rule.origin === 'request' ? 'untrusted input' : rule.origin === 'stored' ? 'stored data' : 'a value';
  const traits = traitMask(rule.traits) | (rule.doubtful ? TRAIT.guessed : 0);
  return newMark(rule.origin, key, label, traits, machine.firstStep(`${what} from ${label}`));
}

/** A library object as it is read here: with the mark of a source, if it is one. */
export function readSymbol(machine: Machine, object: HeapObject, inherited: readonly Mark[] = NO_MARKS): Value {
  const { symbol } = object;
  if (!symbol || symbol.rules === NO_RULES) return shaped(object, inherited);
  if (machine.rules.hasUserRules) {
    const { sinks, sources, sanitizers } = symbol.rules;
    // A sink is met where it is called or assigned to, and not where it is only read.
    if (sinks.length === 0 || sources.length + sanitizers.length > 0) machine.recorder.symbolsMet.add(symbol.name);
  }
  const source = symbol.rules.sources.find((rule) => !rule.into && !rule.when && !rule.unless);
  const marks = source ? [sourceMark(machine, source, symbol.name, symbol.name)] : inherited;
  const sanitizers = symbol.rules.sanitizers.filter((rule) => !rule.when && !rule.unless && !rule.template);
  if (sanitizers.length > 0 && marks.length > 0)
    return shaped(object, sanitisedBy(machine, sanitizers, symbol.name, marks));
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
  return readSymbol(machine, member, marksOfTemporaryName(holder, name) ?? marks);
}
