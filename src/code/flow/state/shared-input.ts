// Input that a request leaves where other code may read it. The analysis may lose it there, so a new such write proves no fix.
import { splitFunctionId } from '../../index/program.js';
import { type StateKind, sharedWriteName } from '../../names/shared-writes.js';
import type { Call } from '../calls/call.js';
import { deepMarks } from '../values/containers.js';
import { TRAIT } from '../values/marks.js';
import { inputsOf } from '../values/merged-inputs.js';
import { objectsOf, textOf, type Value } from '../values/values.js';
import type { HeapObject } from './heap.js';
import type { Machine } from './machine.js';

const SHARED_BY_LIBRARIES = /^_?(?:env|environ|locals|config|settings|session|state|cache|g)$/i;
const SETS = /^(?:set|put|update|store)$/i;
const SETS_IN_SESSION = /^(?:set|put|add|insert)/i;
const SESSION = /session(?:\(\))?\.|ServletContext(?:\(\))?\./i;
const SETS_FOR_THE_PROCESS = /^(?:(?:put|set)_?env|setProperty|SetEnvironmentVariable)$/i;
const WRITES_A_FILE = /^(?:(?:write|append)_?(?:file|all|text|string)|file_put_contents)/i;

export function noteSharedInput(
  { recorder, root, wiring }: Machine,
  name: string,
  value: Value,
  kind: StateKind = 'shared state',
): void {
  if (wiring || !root.entry) return;
  // A guess is what an earlier request left, and that was noted then.
  const marks = deepMarks(value, 3).filter(({ origin, traits }) => origin === 'request' && !(traits & TRAIT.guessed));
  const { path } = splitFunctionId(root.functionId);
  for (const { key, label } of marks.flatMap(inputsOf))
    for (const { functionId } of [root, ...(root.alike ?? [])])
      recorder.sharedInput.add([path, functionId, sharedWriteName(key || label, kind, name)].join('\0'));
}

/** Such as `process.env` and `app.locals`, whose cells the analysis keeps for one request only. */
export function isLibraryState(machine: Machine, name: string, holder: Value): boolean {
  return SHARED_BY_LIBRARIES.test(name) || objectsOf(holder).some((object) => lasts(machine, object));
}

/** A library's call that keeps its arguments: in a setting, a session, the environment or a file. */
export function noteStoringCall(
  machine: Machine,
  symbol: string,
  holder: HeapObject | undefined,
  { name, args }: Call,
): void {
  const isFileWrite = WRITES_A_FILE.test(name) && holder?.made === undefined;
  const isIntoFile = name === 'write' && holder?.madeBy?.rules.sinks.some(({ category }) => category === 'path');
  const isMerge = name === 'assign' && objectsOf(args[0]).some(({ symbol }) => symbol?.name.endsWith('.env'));
  const isSetting = SETS_FOR_THE_PROCESS.test(name) || (SETS.test(name) && lasts(machine, holder));
  const isInSession = args.length > 1 && SETS_IN_SESSION.test(name) && SESSION.test(symbol);
  if (!isFileWrite && !isIntoFile && !isMerge && !isSetting && !isInSession) return;
  const place = textOf(args[0]) ?? name;
  for (const value of args.slice(isFileWrite ? 1 : 0)) noteSharedInput(machine, place, value);
}

function lasts(machine: Machine, object: HeapObject | undefined): boolean {
  if (object?.form !== 'library') return false;
  return (machine.heap.isShared(object) && object.made !== undefined) || lasts(machine, object.parent);
}
