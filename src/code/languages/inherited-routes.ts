// Finding, for routes that annotations declare, the classes that inherit them.
import { middlewareNames } from '../inventory/facts.js';
import type { ClassIR, Expr, FunctionIR } from '../ir/ir.js';
import { append } from '../rules/rule-set.js';
import type { Declared, SourceFile, Wiring } from '../wiring/framework.js';
import { MAX_CONTROLLER_ANCESTORS } from './limits.js';

export interface Home {
  file: SourceFile;
  owner: ClassIR;
}

export function homeOf(entry: Declared, wiring: Wiring): Home | undefined {
  const file = wiring.files.get(entry.file);
  const owner = file?.ir.classes[file.ir.functions[entry.function]?.owner ?? -1];
  return file && owner && { file, owner };
}

/** The classes of the files that use one of these annotations. */
export function classesUsing(names: RegExp, wiring: Wiring): Home[] {
  const files = [...wiring.files.values()].filter(({ facts }) => facts.annotations.some((name) => names.test(name)));
  return files.flatMap((file) => file.ir.classes.map((owner) => ({ file, owner })));
}

const children = new WeakMap<Wiring, Map<string, [SourceFile, number][]>>();

/** The classes below one with this name, nearest first. */
export function descendantsOf(name: string, wiring: Wiring): Home[] {
  let index = children.get(wiring);
  if (!index) {
    index = new Map();
    for (const file of wiring.files.values())
      for (const [position, { bases }] of file.facts.classes.entries())
        for (const base of bases) append(index, base, [file, position]);
    children.set(wiring, index);
  }
  const found = new Map<ClassIR, Home>();
  let names = [name];
  for (let depth = 0; depth < MAX_CONTROLLER_ANCESTORS && names.length > 0; depth++) {
    const below = names
      .flatMap((each) => index.get(each) ?? [])
      .map(([file, at]) => ({ file, owner: file.ir.classes[at] as ClassIR }));
    const fresh = below.filter(({ owner }) => !found.has(owner));
    for (const home of fresh) found.set(home.owner, home);
    names = [...new Set(fresh.map(({ owner }) => owner.name))];
  }
  return [...found.values()];
}

/** The text of an expression in one of a class's annotations. */
export function textOn({ file, owner }: Home, part: string | Expr, wiring: Wiring): string {
  if (typeof part === 'string') return part;
  const [method] = owner.methods;
  return (
    (method === undefined
      ? wiring.text(wiring.evaluate(part, file.path))
      : wiring.textBeside(part, file.path, method)) ?? '*'
  );
}

/** The entry as the subclass serves it: by its own method of that name, if it has one. */
export function inheritedBy({ file, owner }: Home, entry: Declared, wiring: Wiring): Declared {
  const declared = wiring.files.get(entry.file)?.ir.functions[entry.function];
  const own = owner.methods.find((index) => {
    const { name, parameters, abstract } = file.ir.functions[index] as FunctionIR;
    return !abstract && name === declared?.name && parameters.length === declared.parameters.length;
  });
  const guards = [...(owner.annotations ?? []), ...(file.ir.functions[own ?? -1]?.annotations ?? [])];
  const middleware = [...new Set([...(entry.middleware ?? []), ...middlewareNames(guards)])];
  const registered = { file: entry.file, at: entry.at };
  return own === undefined
    ? { ...entry, middleware }
    : { ...entry, middleware, registered, file: file.path, function: own };
}
