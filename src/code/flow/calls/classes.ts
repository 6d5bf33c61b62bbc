// The project's classes: finding members through parents, making instances, and standing in for injected ones.

import type { LoadedFile, Reference } from '../../index/program.js';
import type { ClassIR, Expr, Field, FunctionIR } from '../../ir/ir.js';
import { MAX_ANCESTORS, MAX_CALL_TARGETS } from '../../limits.js';
import { append } from '../../rules/rule-set.js';
import type { LibrarySymbol } from '../../rules/symbols.js';
import { asSetting, madeToLast } from '../interpreter/settings.js';
import { callInherited } from '../libraries/library.js';
import { fieldsGiven, fillRecord } from '../libraries/records.js';
import { definitionValue, evaluateIn, moduleScope } from '../resolution/names.js';
import { originalOf, withOriginal } from '../resolution/reopened.js';
import { applyType, unknownParameters } from '../resolution/types.js';
import { type HeapObject, read, type Scope } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { lastingValues } from '../state/root.js';
import { readCell, unlessReassigned, unlessSetByName } from '../state/shared-state.js';
import { addContent, deepMarksOfAll, fieldsOf, openUp } from '../values/containers.js';
import {
  type Closure,
  isConstant,
  join,
  NULL,
  objectsOf,
  opaque,
  type ProjectClass,
  pieceOf,
  shaped,
  unknownValue,
  type Value,
  whereSet,
} from '../values/values.js';
import type { Call } from './call.js';
import { callClosures } from './calls.js';
import { callHook } from './hooks.js';
import { lookupOrder, type Parent } from './lookup-order.js';

type Part = ProjectClass['parts'][number];

interface Members {
  methods: Map<string, number[]>;
  fields: Map<string, Field>;
  instanceFields: Field[];
  /** Its bases, and the types that it embeds. */
  parents: Expr[];
}

/** The name under which a class's constructors are listed. */
export const CONSTRUCTOR = '\0new';
const NO_METHODS: readonly number[] = [];
const membersByClass = new WeakMap<ClassIR, Members>();

function membersOf({ ir, file }: Part): Members {
  let members = membersByClass.get(ir);
  if (!members) {
    members = {
      methods: new Map(),
      fields: new Map(ir.fields.map((field) => [field.name, field])),
      instanceFields: ir.fields.filter((field) => !field.static),
      parents: [...ir.bases, ...ir.fields.flatMap((field) => (field.embedded && field.type ? [field.type] : []))],
    };
    for (const index of ir.methods) {
      const { name, role } = file.ir.functions[index] as FunctionIR;
      append(members.methods, role === 'setter' ? `set ${name}` : name, index);
      if (role === 'constructor') append(members.methods, CONSTRUCTOR, index);
    }
    membersByClass.set(ir, members);
  }
  return members;
}

export function makeClass(machine: Machine, pieces: { index: number; scope: Scope }[]): ProjectClass {
  const parts = pieces.map(({ index, scope }) => {
    scope.captured = true;
    return { file: scope.file, index, ir: scope.file.ir.classes[index] as ClassIR, scope };
  });
  return { kind: 'class', name: parts[0]?.ir.name ?? '', parts, statics: machine.heap.object('instance') };
}

interface Ancestry {
  /** The class itself first. */
  classes: ProjectClass[];
  /** The same classes, in the order in which they are asked for a method. */
  lookup: ProjectClass[];
  library: LibrarySymbol[];
  /** Some parent is neither the project's nor a named library's. */
  unknown: boolean;
}

export function ancestryOf(machine: Machine, made: ProjectClass): Ancestry {
  const known = made.statics.memo?.get('ancestry') as Ancestry | undefined;
  if (known) return known;
  const alone: Ancestry = { classes: [made], lookup: [made], library: [], unknown: false };
  return machine.heap.once(made.statics, 'ancestry', alone, () => {
    const ancestry: Ancestry = { classes: [made], lookup: [made], library: [], unknown: false };
    const original = originalOf(made)?.symbol;
    if (original?.known) ancestry.library.push(original);
    const parents: Parent[] = [];
    for (const part of made.parts) {
      machine.program.use(part.file);
      const shapes = membersOf(part).parents.flatMap((base, position) =>
        evaluateIn(machine, part.scope, base).shapes.map((shape) => ({ shape, position })),
      );
      for (const { shape, position } of shapes) {
        if (shape.kind === 'class') {
          const parent = ancestryOf(machine, shape);
          parents.push({ child: part.ir, position, lookup: parent.lookup });
          // A class that two parents share comes after both.
          const earlier = ancestry.classes.filter((known) => known === made || !parent.classes.includes(known));
          const all = [...new Set([...earlier, ...parent.classes])];
          ancestry.classes = all.slice(0, MAX_ANCESTORS + 1);
          ancestry.library = [...new Set([...ancestry.library, ...parent.library])];
          ancestry.unknown ||= parent.unknown || all.length > ancestry.classes.length;
        } else if (shape.kind === 'object' && shape.symbol) ancestry.library.push(shape.symbol);
        else ancestry.unknown = true;
      }
    }
    ancestry.lookup = lookupOrder(made, parents).filter((each) => ancestry.classes.includes(each));
    return ancestry;
  });
}

/** The overloads of a method, from the nearest class that gives it a body. With `after`, only from beyond that class. */
export function findMethods(
  machine: Machine,
  made: ProjectClass,
  name: string,
  self: Value,
  after?: ProjectClass,
): Closure[] {
  const { lookup } = ancestryOf(machine, made);
  for (const owner of after ? lookup.slice(lookup.indexOf(after) + 1) : lookup) {
    const bodies: Closure[] = [];
    for (const part of owner.parts) {
      for (const index of membersOf(part).methods.get(name) ?? NO_METHODS)
        if (!part.file.ir.functions[index]?.abstract) bodies.push(methodClosure(part, index, owner, self));
    }
    if (bodies.length > 1 && bodies[0]?.file.language.semantics.separateStatics) {
      const fitting = bodies.filter(({ ir }) => Boolean(ir.static) === (self.shapes[0]?.kind === 'class'));
      if (fitting.length > 0) return fitting;
    }
    if (bodies.length > 0) return bodies;
  }
  return [];
}

export function methodClosure({ file, scope }: Part, index: number, owner: ProjectClass, self: Value): Closure {
  const ir = file.ir.functions[index] as FunctionIR;
  const [receiver] = self.shapes;
  const asClass = receiver?.kind === 'object' && receiver.class ? shaped(receiver.class) : self;
  return { kind: 'function', file, index, ir, scope, owner, self: ir.static ? asClass : self };
}

/** A method's declaration, even one with no body. */
export function findSignature(machine: Machine, made: ProjectClass, name: string): Closure | undefined {
  for (const owner of ancestryOf(machine, made).classes) {
    for (const part of owner.parts) {
      const [index] = membersOf(part).methods.get(name) ?? [];
      if (index !== undefined) return methodClosure(part, index, owner, NULL);
    }
  }
  return undefined;
}

export interface FoundField {
  field: Field;
  owner: ProjectClass;
  part: Part;
}

export function findField(machine: Machine, made: ProjectClass, name: string): FoundField | undefined {
  for (const owner of ancestryOf(machine, made).classes) {
    for (const part of owner.parts) {
      const field = membersOf(part).fields.get(name);
      if (field) return isOverridden(machine, made, owner, field) ? undefined : { field, owner, part };
    }
  }
  return undefined;
}

/** Whether a class that is asked before the field's owner puts a property or a method in the field's place. */
function isOverridden(
  machine: Machine,
  made: ProjectClass,
  owner: ProjectClass,
  field: Pick<Field, 'name' | 'static'>,
): boolean {
  if (owner === made) return false;
  const replacesField = (part: Part): boolean => {
    const { prototypes, declaredTypes, caseInsensitive } = part.file.language.semantics;
    return (membersOf(part).methods.get(field.name) ?? NO_METHODS).some((index) => {
      const method = part.file.ir.functions[index] as FunctionIR;
      // An object's own field comes before whatever its prototype has.
      if (prototypes) return field.static && method.static;
      return method.role === 'getter' || (field.static && !declaredTypes && !caseInsensitive);
    });
  };
  const { lookup } = ancestryOf(machine, made);
  return lookup.slice(0, Math.max(lookup.indexOf(owner), 0)).some(({ parts }) => parts.some(replacesField));
}

export function hasInstanceMember(machine: Machine, made: ProjectClass, name: string): boolean {
  const found = findField(machine, made, name);
  if (found) return !found.field.static;
  return findSignature(machine, made, name) !== undefined;
}

/** A static field, or a method, through the class and its parents. */
export function classMember(machine: Machine, made: ProjectClass, name: string, self: Value): Value | undefined {
  for (const owner of ancestryOf(machine, made).classes) {
    const cell = owner.statics.cells?.get(name);
    if (cell?.value && !isOverridden(machine, made, owner, { name, static: true }))
      return whereSet(
        unlessSetByName(machine, made, name, readCell(machine, cell, name)),
        () => declaredMember(machine, made, name, self) ?? NULL,
      );
  }
  return declaredMember(machine, made, name, self);
}

function declaredMember(machine: Machine, made: ProjectClass, name: string, self: Value): Value | undefined {
  const found = findField(machine, made, name);
  if (found && (found.field.static || self.shapes[0]?.kind === 'class')) {
    const busy = unknownValue(`the field ${name}`);
    const first = machine.heap.once(found.owner.statics, `field ${name}`, busy, () => {
      const value = firstValue(machine, found, shaped(found.owner), true);
      for (const object of objectsOf(value))
        if (fieldsOf(object).length === 0 && object.form !== 'instance') openUp(machine, object, `the field ${name}`);
      return madeToLast(machine, value);
    });
    // Where types are declared, a constant is a static field, and settings are injected into instances.
    const isFixed = found.part.file.language.semantics.declaredTypes || machine.wiring;
    const value = unlessReassigned(machine, isFixed ? first : asSetting(first), name);
    return unlessSetByName(
      machine,
      made,
      name,
      found.owner === made ? value : unlessSetByName(machine, found.owner, name, value),
    );
  }
  const methods = findMethods(machine, made, name, self);
  const own = methods.length > 0 ? { shapes: methods, marks: NULL.marks } : undefined;
  return withOriginal(machine, methods[0]?.owner ?? made, name, self, own);
}

/** A class that a function declares gets its static fields, and runs its static blocks, with the variables of that time. */
export function initialiseClass(machine: Machine, made: ProjectClass): void {
  for (const part of made.parts) {
    for (const field of part.ir.fields)
      if (field.static && field.name && field.value?.kind !== 'class')
        machine.heap.set(
          made.statics,
          field.name,
          firstValue(machine, { field, owner: made, part }, shaped(made), true),
        );
  }
  for (const block of findMethods(machine, made, '', shaped(made)))
    callClosures(machine, [block], machine.call('', []));
}

/** A field's initial value. One with none is null in an object that we saw made, and otherwise only has its type. */
export function firstValue(machine: Machine, { field, owner, part }: FoundField, self: Value, unseen: boolean): Value {
  const scope = machine.heap.scope(part.file, part.scope, owner);
  machine.heap.set(scope, 'this', self);
  const injected = unseen || field.embedded || (field.annotations?.length ?? 0) > 0;
  const first = field.value ?? (unseen ? undefined : field.zero);
  let value = first ? evaluateIn(machine, scope, first) : injected ? unknownValue(`the field ${field.name}`) : NULL;
  // Whatever made the object, such as a container that binds settings, may have replaced the initial value.
  if (first && unseen && !field.static) {
    const isBound = field.annotations?.length && value.shapes.every(isConstant);
    value = isBound ? join(value, unknownValue(`the field ${field.name}, which may be injected`)) : asSetting(value);
  }
  return field.type ? applyType(machine, evaluateIn(machine, scope, field.type), value) : value;
}

export function newInstance(machine: Machine, made: ProjectClass, open: boolean): HeapObject {
  const object = machine.heap.object('instance');
  object.class = made;
  object.open = open;
  return object;
}

export function construct(machine: Machine, made: ProjectClass, call: Call): Value {
  const object = newInstance(machine, made, false);
  const self = shaped(object);
  const ancestry = ancestryOf(machine, made);
  const declared: string[] = [];
  for (const owner of ancestry.classes.toReversed()) {
    for (const part of owner.parts) {
      for (const field of membersOf(part).instanceFields) {
        declared.push(field.name);
        if (!field.value || isOverridden(machine, made, owner, field)) continue;
        const value = firstValue(machine, { field, owner, part }, self, false);
        // A library's constructor may fill the fields, as that of a class of settings does from the environment.
        machine.heap.set(object, field.name, ancestry.library.length > 0 && !machine.wiring ? asSetting(value) : value);
      }
    }
  }
  // A class that makes its instances itself may give the same one to every request.
  const finish = (): Value => (findSignature(machine, made, '__new__') ? madeToLast(machine, self) : self);
  const constructors = findMethods(machine, made, CONSTRUCTOR, self);
  if (constructors.length > 0) {
    callClosures(machine, constructors, call);
    return finish();
  }
  const isRecord = ancestry.classes.some(({ parts }) => parts.some(({ ir }) => ir.record));
  const fields = call.args.length > 0 && ancestry.library.length > 0 && !isRecord ? fieldsGiven(call) : undefined;
  if (fields) fillRecord(machine, object, fields, made.name);
  for (const [position, value] of fields ? [] : call.args.entries()) {
    const name = isRecord || ancestry.library.length === 0 ? declared[position] : undefined;
    if (name === undefined) addContent(machine, object, opaque(deepMarksOfAll([value])));
    else machine.heap.set(object, name, value);
  }
  for (const [name, value] of call.named) machine.heap.set(object, name, value);
  if (isRecord && ancestry.library.length > 0 && !call.rest) {
    for (const name of declared.filter((each) => !read(object, each))) {
      const found = findField(machine, made, name);
      if (found) machine.heap.set(object, name, firstValue(machine, found, self, true));
    }
  }
  if (call.rest) {
    addContent(machine, object, call.rest);
    for (const name of declared.slice(call.args.length).filter((each) => !call.named.has(each))) {
      const initial = read(object, name);
      if (initial) machine.heap.set(object, name, join(initial, pieceOf(call.rest, name)));
    }
  }
  callInherited(machine, self, ancestry.library, undefined, call);
  callHook(machine, self, machine.frame.file.language.semantics.hooks?.constructed, [], (rest) => rest);
  return finish();
}

/**
 * An instance that we did not see made, such as an injected service. Its fields have their declared types. Where types
 * are not declared, the constructor is run to learn them.
 */
export function standInFor(machine: Machine, made: ProjectClass, traits = 0): Value {
  const key = `stand-in ${traits}`;
  const known = made.statics.memo?.get(key) as Value | undefined;
  if (known) return known;
  const object = newInstance(machine, made, true);
  const self = machine.heap.remember(made.statics, key, shaped(object));
  if (!machine.wiring) lastingValues.of(machine.root).push(self);
  const [first] = findMethods(machine, made, CONSTRUCTOR, self);
  if (!first?.file.language.semantics.runsModules) return self;
  return machine.heap.once(object, 'constructed', self, () => {
    const { live } = machine;
    machine.live = true;
    const args = unknownParameters(first, traits);
    const start = machine.heap.checkpoint();
    machine.branch([true], () =>
      callClosures(machine, [first], { ...machine.call(made.name, args), isRoot: true }, true),
    );
    if (!machine.live) machine.heap.undo(start);
    machine.live = live;
    for (const [name, value] of fieldsOf(object)) {
      machine.heap.set(object, name, unlessReassigned(machine, value, name));
      for (const held of objectsOf(value)) {
        if (held.form !== 'instance' && fieldsOf(held).length === 0) openUp(machine, held, `the field ${name}`);
      }
    }
    return self;
  });
}

/** The class at an index of a file, as the rest of the project sees it. */
export function classAt(machine: Machine, { file, index }: Reference): ProjectClass {
  machine.program.use(file);
  const top = moduleScope(machine, file);
  const ir = file.ir.classes[index] as ClassIR;
  const home = file.homeOfClass(index);
  let value = typeof home === 'object' ? definitionValue(machine, top, home) : read(top, ir.name);
  if (typeof home === 'number') {
    const holder = classAt(machine, { file, index: home });
    value = classMember(machine, holder, ir.name, shaped(holder));
  }
  const found = value?.shapes.find((shape) => shape.kind === 'class' && shape.parts.some((part) => part.ir === ir));
  return found?.kind === 'class' ? found : makeClass(machine, [{ index, scope: top }]);
}

/** The classes below this one that have a method of this name, or that have it and so implement a Go interface. */
export function overriding(machine: Machine, made: ProjectClass, name: string): ProjectClass[] | 'too many' {
  const [part] = made.parts as [Part];
  const { language } = part.file;
  const below = part.ir.structural ? undefined : descendants(machine, made.name, part.file);
  if (below?.size === 0) return [];
  const references = below
    ? [...below.values()].filter((each) => each.file.hasMethod(each.index, name) || mixesIn(machine, each, made, name))
    : machine.program
        .methodsNamed(name, language)
        .map(({ file, index }) => ({ file, index: file.facts.functions[index]?.owner ?? 0 }));
  if (references.length > MAX_CALL_TARGETS * 2) return 'too many';
  const required = part.ir.methods.map((index) => part.file.ir.functions[index]?.name ?? '');
  const implementsIt = (other: ProjectClass): boolean =>
    below
      ? ancestryOf(machine, other).classes.some(({ parts }) => parts[0]?.ir === part.ir)
      : required.every((method) => findSignature(machine, other, method));
  const classes = new Set(references.map((reference) => classAt(machine, reference)));
  return [...classes].filter((other) => other !== made && implementsIt(other));
}

/** Whether a class takes the method from another of its bases, such as a trait, and not from `made`. */
function mixesIn(machine: Machine, reference: Reference, made: ProjectClass, name: string): boolean {
  const { file, index } = reference;
  if ((file.facts.classes[index]?.bases.length ?? 0) < 2) return false;
  const namesakes = machine.program.methodsNamed(name, file.language);
  if (namesakes.length < 2) return false;
  const [method] = findMethods(machine, classAt(machine, reference), name, NULL);
  const isRelated = (owner: ProjectClass): boolean =>
    ancestryOf(machine, made).classes.includes(owner) || ancestryOf(machine, owner).classes.includes(made);
  return method?.owner !== undefined && !isRelated(method.owner);
}

/** The classes that extend a class of this name, directly or not. Matched by last names, so there may be too many. */
export function descendants(machine: Machine, name: string, from: LoadedFile): Map<string, Reference> {
  const found = new Map<string, Reference>();
  const names = new Set([name]);
  for (const parent of names) {
    for (const reference of machine.program.classesExtending(parent, from.language)) {
      found.set(reference.file.functionId(reference.index), reference);
      machine.program.use(reference.file);
      names.add(reference.file.facts.classes[reference.index]?.name ?? '');
    }
  }
  return found;
}
