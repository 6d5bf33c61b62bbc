// Files that define a class of one name hold either its parts or unrelated copies of it.
import type { ClassIR, FunctionIR } from '../ir/ir.js';
import type { LoadedFile } from './program.js';

/** Up to this many files are always taken for parts. */
const FEW_FILES = 40;

/** Parts each add members of their own, as a Go type's methods do in a file for each route. Copies repeat theirs. */
export function areParts(files: readonly LoadedFile[], name: string): boolean {
  if (files.length <= FEW_FILES) return true;
  const members = files.flatMap((file) => [...new Set(membersIn(file, name))]);
  return new Set(members).size * 2 >= members.length;
}

function membersIn(file: LoadedFile, name: string): string[] {
  return file.definitionsOf(name).flatMap(({ value }) => {
    if (value.kind !== 'class') return [];
    const { fields, methods } = file.ir.classes[value.index] as ClassIR;
    return [...fields, ...methods.map((index) => file.ir.functions[index] as FunctionIR)].map((member) => member.name);
  });
}
