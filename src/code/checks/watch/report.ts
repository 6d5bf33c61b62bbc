// How a check that watches the analysis records what it saw.

import { guardedMarks } from '../../flow/interpreter/guards.js';
import type { PathStep, Rating } from '../../flow/recorder.js';
import { callsHere } from '../../flow/sinks/placement.js';
import { pathOf } from '../../flow/sinks/sinks.js';
import type { Machine } from '../../flow/state/machine.js';
import { deepMarks } from '../../flow/values/containers.js';
import { plainKey } from '../../flow/values/keys.js';
import type { Mark } from '../../flow/values/marks.js';
import type { Value } from '../../flow/values/values.js';
import { EVERY_CATEGORY } from '../../rules/rule-set.js';

/** The way from the mark's source to the code that is being evaluated. */
export function pathHere(machine: Machine, note: string, mark?: Mark): PathStep[] {
  const { file, at } = machine.frame;
  return pathOf(machine, { file: file.path, at, note, previous: mark?.step });
}

export function report(machine: Machine, category: string, note: string, mark?: Mark, rating: Rating = {}): void {
  const { file, at } = machine.frame;
  const seen = machine.recorder.observe(file.path, at, category, note, false);
  // A doubtful sighting with no source must lose to one that has a source, although its path is shorter.
  const fromEntry = mark !== undefined || rating.confidence !== 'low';
  const input = mark?.origin === 'request' && {
    source: mark.label,
    key: plainKey(mark.key),
    calls: callsHere(machine),
  };
  const hit = { steps: pathHere(machine, note, mark), ...input, fromEntry, guessed: false, ...rating };
  machine.recorder.hit(seen, hit, machine.root);
}

/** The request's input in a value, less what was hashed or checked against an allow-list. */
export function rawInput(machine: Machine, value: Value, depth = 0): Mark[] {
  const marks = deepMarks(value, depth).filter(({ origin }) => origin === 'request');
  return marks.length === 0 ? marks : guardedMarks(machine, marks).filter(({ clears }) => clears !== EVERY_CATEGORY);
}
