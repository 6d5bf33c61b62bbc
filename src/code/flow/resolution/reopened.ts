// A project's class under a library's name: one that Ruby reopens, or a stub or copy in any other language. Whatever the
// project puts there, the rules for that name still hold.
import type { ClassIR } from '../../ir/ir.js';
import type { LibrarySymbol } from '../../rules/symbols.js';
import { readSymbol } from '../libraries/library-symbols.js';
import type { Machine } from '../state/machine.js';
import { join, type ProjectClass, type Value } from '../values/values.js';
import { namedObject } from './names.js';

type Part = ProjectClass['parts'][number];

interface Original {
  path: string;
  symbol: LibrarySymbol;
}

const originals = new WeakMap<ClassIR, Original | undefined>();

export function originalOf({ parts: [part] }: ProjectClass): Original | undefined {
  if (!part || part.file.language.semantics.runsModules) return undefined;
  if (!originals.has(part.ir)) originals.set(part.ir, findOriginal(part));
  return originals.get(part.ir);
}

function findOriginal({ file, index }: Part): Original | undefined {
  const home = file.homeOfClass(index);
  const path = typeof home === 'object' ? home.global : undefined;
  const { symbols, userSymbols } = file.rules;
  // The user's rules name the project's own classes.
  if (!path || userSymbols.hasMembers(path) || userSymbols.exactly(path)) return undefined;
  const symbol = symbols.resolve(path);
  const [top = ''] = path.split('.');
  // An alias with no namespace, such as `ApplicationController`, stands for a class that projects do write.
  const isLibrary = file.language.semantics.openClasses
    ? symbols.resolve(top).known && symbols.resolve(top).name === top
    : symbol.known && top !== path;
  return isLibrary ? { path, symbol } : undefined;
}

/** The project's methods of this name in the class, if there are any, together with the library's. */
export function withOriginal(
  machine: Machine,
  made: ProjectClass,
  name: string,
  self: Value,
  own: Value | undefined,
): Value | undefined {
  const original = originalOf(made);
  if (!original) return own;
  const { file } = made.parts[0] as Part;
  const member = original.symbol.member(name);
  if (self.shapes[0]?.kind !== 'class') {
    const { sources, sinks } = member.rules;
    if (!own || sources.length + sinks.length === 0) return own;
    return join(readSymbol(machine, machine.heap.object('library', member)), own);
  }
  // In a reopened class, a method that the rules do not know is the project's own, and such a constant is looked for outside.
  const isOwn = file.language.semantics.openClasses && !member.known && (own !== undefined || /^[A-Z]/.test(name));
  if (isOwn) return own;
  const library = readSymbol(machine, namedObject(machine, member, `${original.path}.${name}`, file));
  return own ? join(library, own) : library;
}
