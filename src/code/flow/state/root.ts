import type { FunctionIR } from '../../ir/ir.js';
import type { Listeners } from '../calls/listeners.js';
import type { Check } from '../sinks/possible-defences.js';
import type { Step } from '../values/marks.js';
import type { Closure, ProjectClass, Value } from '../values/values.js';

/** What is being analysed: an entry point, or a function on its own. */
export interface Root {
  /** The first step of every path. Absent for a function on its own. */
  entry: Step | undefined;
  /** The function whose parameters are unknown. */
  functionId: string;
  /**
   * Nothing that it does is likely to decide a sink, so it follows only the calls that carry input. What a `test` with no
   * sink of its own passes decides none at all.
   */
  isFar?: 'from sinks' | 'test';
  isInMiddleware?: boolean;
  /** The other entry points that the running middleware is run for. */
  alike?: readonly { entry: Step; functionId: string }[];
  /** The handler, and the symbol that its results are passed to. */
  returns?: { ir: FunctionIR; symbol: string };
  /** The object whose method the handler is. */
  self?: Value;
  /** The entry point's handler as it is written, and every function of the project that has run for it. */
  handler?: Closure;
  ran?: Set<FunctionIR>;
  /** Library objects that the handler was given, such as a model for a view. */
  models: Value[];
  /** Functions and classes made on the way, which may never be called here. */
  created: (Closure | ProjectClass)[];
  /** Callbacks that were handed over, and may run later. */
  listeners?: Listeners;
  /** Input that a validator has looked at in a way that cannot be judged. */
  checks?: Check[];
  /** The advice that is running, and the last that ran. */
  advice?: FunctionIR;
  lastAdvice?: FunctionIR;
  /** It was seen to name a type for its response, or a file to download, that no browser shows as a page. */
  isNoPage?: boolean;
  /** See `RootNotes`. */
  notes?: Map<object, unknown[]>;
}

/** A list that some part of the analysis keeps for each root. */
export class RootNotes<Item> {
  of(root: Root): Item[] {
    root.notes ??= new Map();
    if (!root.notes.has(this)) root.notes.set(this, []);
    return root.notes.get(this) as Item[];
  }
}

/** For one of several ways on from here. What it adds, the others do not see. */
export function copyOfRoot(root: Root): Root {
  return {
    ...root,
    ran: new Set(root.ran),
    models: [...root.models],
    created: [...root.created],
    listeners: root.listeners?.copy(),
    checks: root.checks && [...root.checks],
    notes: new Map(Array.from(root.notes ?? [], ([keeper, items]) => [keeper, [...items]])),
  };
}

/** Objects that outlive the request, though the analysis made them during it. */
export const lastingValues = new RootNotes<Value>();
