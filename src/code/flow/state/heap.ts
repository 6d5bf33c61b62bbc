// All state that the analysed code can change. There is one copy of it: writes are journalled, so that a branch can be
// tried, captured and undone, and its cost is what it wrote and not the size of the state.

import type { LoadedFile } from '../../index/program.js';
import type { LibrarySymbol } from '../../rules/symbols.js';
import type { Call } from '../calls/call.js';
import { ABSENT, join, NOTHING, type ProjectClass, shaped, type Value } from '../values/values.js';

export interface Cell {
  /** Absent until it is assigned, and after it is removed. */
  value: Value | undefined;
  readonly owner: Scope | HeapObject;
  readonly name: string;
}

interface Owner {
  /** The time at which it was made. Nothing that is older than that can refer to it. */
  readonly birth: number;
  cells: Map<string, Cell> | undefined;
  /** Things worked out about it once, such as a definition's value. See `Heap.once`. */
  memo: Map<string, unknown> | undefined;
}

export interface Scope extends Owner {
  readonly kind: 'scope';
  readonly file: LoadedFile;
  /** Absent for a file's top level. */
  readonly parent: Scope | undefined;
  /** The class whose members are in reach here. */
  owner: ProjectClass | undefined;
  /** Another function may read it. */
  captured: boolean;
  /** For a template: where its variables come from. */
  context: Value[] | undefined;
}

export interface HeapObject extends Owner {
  readonly kind: 'object';
  readonly id: number;
  readonly form: 'map' | 'list' | 'instance' | 'library';
  class: ProjectClass | undefined;
  prototype: Value | undefined;
  symbol: LibrarySymbol | undefined;
  /** The call that made a library object, its callee, and the object that it was read from. */
  made: Call | undefined;
  madeBy: LibrarySymbol | undefined;
  parent: HeapObject | undefined;
  /** It holds things that the analysis did not see put there. */
  open: boolean;
  /** A struct, or an array that is a value: assigning it makes a copy. */
  byValue: boolean;
  /** A set or a heap: it keeps no order, and may drop an item that it has already. */
  unordered: boolean;
  /** A name spelt out in the code, such as `java.sql`, which may yet turn out to be the project's. */
  path: string | undefined;
  /** For such a name, the longer names that begin with it. */
  named: Map<string, HeapObject> | undefined;
}

export interface Checkpoint {
  readonly length: number;
  readonly lost: number;
  readonly time: number;
}

export interface Delta {
  readonly values: Map<Cell, Value | undefined>;
  readonly time: number;
}

/** The first turn of the outermost loop that is running. */
export interface FirstTurn {
  readonly since: number;
  /** Some loop inside it has not settled, so the turn proves nothing and another must follow. */
  isPartial: boolean;
}

export class Heap {
  firstTurn: FirstTurn | undefined;
  /** Goes up at each checkpoint and capture. A cell whose owner was born since then needs no journal entry. */
  time = 1;
  /** Told of each change that a function other than the running one could see. */
  onSharedWrite: (birth: number) => void = () => {};
  /** Told before each write of the analysed code, and not when paths are merged. */
  onWrite: (cell: Cell, value: Value | undefined) => void = () => {};
  private readonly cells: Cell[] = [];
  private readonly earlier: (Value | undefined)[] = [];
  private readonly additions: [Map<string, unknown>, string][] = [];
  /** While `watch` runs: values that cells have had, and that the journal does not hold. */
  private readonly lost: [Cell, Value | undefined][] = [];
  private watchers = 0;
  private isolatedSince = 0;
  private tentativeSince = 0;
  private objects = 0;

  object(form: HeapObject['form'], symbol?: LibrarySymbol, birth = this.time): HeapObject {
    return {
      kind: 'object',
      id: ++this.objects,
      birth,
      form,
      cells: undefined,
      memo: undefined,
      class: undefined,
      prototype: undefined,
      symbol,
      made: undefined,
      madeBy: undefined,
      parent: undefined,
      open: false,
      byValue: false,
      unordered: false,
      path: undefined,
      named: undefined,
    };
  }

  scope(file: LoadedFile, parent?: Scope, owner?: ProjectClass): Scope {
    const birth = this.time;
    return {
      kind: 'scope',
      birth,
      file,
      parent,
      cells: undefined,
      memo: undefined,
      owner,
      captured: !parent,
      context: undefined,
    };
  }

  /** Finds a cell, or adds an empty one. */
  cell(owner: Scope | HeapObject, name: string): Cell {
    owner.cells ??= new Map();
    let cell = owner.cells.get(name);
    if (!cell) {
      cell = { value: undefined, owner, name };
      this.add(owner, owner.cells, name, cell);
    }
    return cell;
  }

  set(owner: Scope | HeapObject, name: string, value: Value | undefined): void {
    this.write(this.cell(owner, name), value);
  }

  write(cell: Cell, value: Value | undefined): void {
    if (cell.value === value) return;
    this.onWrite(cell, value);
    this.store(cell, value);
  }

  private store(cell: Cell, value: Value | undefined): void {
    if (cell.value === value) return;
    if (cell.owner.birth < this.time) {
      this.cells.push(cell);
      this.earlier.push(cell.value);
      this.changed(cell);
    } else if (this.watchers > 0 && cell.value) this.lost.push([cell, cell.value]);
    cell.value = value;
  }

  /** Works something out once for its owner. The result belongs to no branch, and lasts until the isolation ends. */
  once<Result>(owner: Scope | HeapObject, name: string, whileBusy: Result, compute: () => Result): Result {
    owner.memo ??= new Map();
    const { memo } = owner;
    if (memo.has(name)) return memo.get(name) as Result;
    this.add(owner, memo, name, whileBusy);
    const start = this.checkpoint();
    // No later turn would work it out again.
    const result = this.during(undefined, compute);
    this.forgetNewborn(start);
    memo.set(name, result);
    return result;
  }

  during<Result>(firstTurn: FirstTurn | undefined, work: () => Result): Result {
    const outer = this.firstTurn;
    this.firstTurn = firstTurn;
    try {
      return work();
    } finally {
      this.firstTurn = outer;
    }
  }

  /** Like `once`, for a result that needs no evaluation. */
  remember<Result>(owner: Scope | HeapObject, name: string, result: Result): Result {
    owner.memo ??= new Map();
    this.add(owner, owner.memo, name, result);
    return result;
  }

  checkpoint(): Checkpoint {
    return { length: this.cells.length, lost: this.lost.length, time: ++this.time };
  }

  /** What was written since the checkpoint. */
  capture(since: Checkpoint): Delta {
    const values = new Map<Cell, Value | undefined>();
    for (let index = since.length; index < this.cells.length; index++) {
      const cell = this.cells[index] as Cell;
      values.set(cell, cell.value);
    }
    return { values, time: ++this.time };
  }

  /**
   * Runs `work`, and gives every value that each cell had on the way, in any branch: the state at an exception that
   * could come at any time. Nothing may have been written since the checkpoint.
   */
  watch(since: Checkpoint, work: () => void): Delta {
    this.watchers++;
    try {
      work();
      const delta = this.capture(since);
      const add = (cell: Cell, value: Value | undefined): void => {
        const { owner } = cell;
        if (owner.kind === 'scope' && owner.birth >= since.time && !owner.captured) return;
        delta.values.set(cell, joinStates(delta.values.get(cell) ?? cell.value, value));
      };
      for (let index = since.length; index < this.cells.length; index++)
        add(this.cells[index] as Cell, this.earlier[index]);
      for (const [cell, value] of this.lost.slice(since.lost)) add(cell, value);
      return delta;
    } finally {
      if (--this.watchers === 0) this.lost.length = 0;
    }
  }

  undo(to: Checkpoint): void {
    while (this.cells.length > to.length) {
      const cell = this.cells.pop() as Cell;
      if (this.watchers > 0) this.lost.push([cell, cell.value]);
      cell.value = this.earlier.pop();
      this.changed(cell);
    }
  }

  /**
   * From the state at a checkpoint, moves to the union of the deltas. `siblingsSince` says that they are alternatives
   * that began at that time, so that none of them knows an object that another made.
   */
  merge(deltas: readonly Delta[], siblingsSince = Number.POSITIVE_INFINITY): void {
    const merged = new Set<Cell>();
    for (const { values } of deltas) {
      for (const cell of values.keys()) {
        if (deltas.length > 1 && merged.size === merged.add(cell).size) continue;
        let value: Value | undefined = NOTHING;
        for (const other of deltas) {
          if (other.values.has(cell)) value = joinStates(value, other.values.get(cell));
          else if (cell.owner.birth < Math.min(other.time, siblingsSince)) value = joinStates(value, cell.value);
        }
        this.store(cell, value);
      }
    }
  }

  /** Drops the journal's entries for what was born since the checkpoint: no older checkpoint needs them undone. */
  forgetNewborn(since: Checkpoint): void {
    if (this.lost.length > since.lost)
      for (const entry of this.lost.splice(since.lost)) if (entry[0].owner.birth < since.time) this.lost.push(entry);
    let kept = since.length;
    for (let index = since.length; index < this.cells.length; index++) {
      const cell = this.cells[index] as Cell;
      if (cell.owner.birth >= since.time) continue;
      this.cells[kept] = cell;
      this.earlier[kept++] = this.earlier[index];
    }
    if (kept === this.cells.length) return;
    this.cells.length = kept;
    this.earlier.length = kept;
  }

  /** Runs `work`, then puts everything back exactly as it was. This is why results do not depend on their order. */
  isolate<Result>(work: (start: Checkpoint) => Result): Result {
    const outer = this.isolatedSince;
    try {
      return this.tentatively((start) => {
        this.isolatedSince = start.time;
        return work(start);
      });
    } finally {
      this.isolatedSince = outer;
    }
  }

  /** The same inside one request: what the request has made so far does not become shared. */
  tentatively<Result>(work: (start: Checkpoint) => Result): Result {
    const start = this.checkpoint();
    const [outer, additions] = [this.tentativeSince, this.additions.length];
    this.tentativeSince = start.time;
    try {
      return work(start);
    } finally {
      this.undo(start);
      for (const [map, name] of this.additions.splice(additions)) map.delete(name);
      this.tentativeSince = outer;
    }
  }

  /** Makes what was written so far permanent. */
  commit(): void {
    this.cells.length = 0;
    this.earlier.length = 0;
  }

  /** Whether it was there before the current isolation began, so that code which is not being run may change it. */
  isShared(owner: Scope | HeapObject): boolean {
    return owner.birth < this.isolatedSince;
  }

  private add<Item>(owner: Scope | HeapObject, map: Map<string, Item>, name: string, item: Item): void {
    map.set(name, item);
    if (owner.birth < this.tentativeSince) this.additions.push([map, name]);
  }

  private changed({ owner }: Cell): void {
    if (owner.kind === 'object' || owner.captured) this.onSharedWrite(owner.birth);
  }
}

export const UNSET = shaped(ABSENT);

/** A cell that is set on one path only may also be missing. */
export function joinStates(left: Value | undefined, right: Value | undefined): Value | undefined {
  if (left === right || left === NOTHING) return right;
  return join(left ?? UNSET, right ?? UNSET);
}

export function read(owner: Scope | HeapObject, name: string): Value | undefined {
  return owner.cells?.get(name)?.value;
}

const MANY = '\0many';

/** Says that the object stands for several, or is shared where the program has copies. A write then erases nothing. */
export function blend(heap: Heap, object: HeapObject): void {
  if (!standsForMany(object)) heap.remember(object, MANY, true);
}

export function standsForMany(object: HeapObject): boolean {
  return object.memo?.has(MANY) === true;
}
