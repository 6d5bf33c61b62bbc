// A sink that is undecided stays so when more input gets to it. Only a count of that input shows the change.
import type { Observation } from '../recorder.js';
import type { Machine } from '../state/machine.js';
import { isInput, type Mark } from '../values/marks.js';
import { inputsOf } from '../values/merged-inputs.js';
import { callsDigest } from './placement.js';

export function noteDoubtedInputs(machine: Machine, seen: Observation, marks: readonly Mark[]): void {
  const calls = callsDigest(machine);
  for (const { key, label } of marks.filter(isInput).flatMap(inputsOf)) {
    seen.doubtedInputs ??= {};
    seen.doubtedInputs[`${calls} ${label} ${key}`] = true;
  }
}
