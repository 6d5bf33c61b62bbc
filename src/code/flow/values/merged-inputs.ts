// A mark that merges several inputs has no key. It keeps their names, so that a comparison can tell when one is added.

import { MAX_MERGED_INPUTS } from '../../limits.js';
import { plainKey } from './keys.js';

export interface NamedInput {
  readonly key: string;
  readonly label: string;
}

interface Holder extends NamedInput {
  readonly merged: readonly NamedInput[] | undefined;
}

export function inputsOf({ key, label, merged }: Holder): readonly NamedInput[] {
  return merged ?? [{ key: plainKey(key), label }];
}

/** Nothing if `lost` adds none. What is made from a named input is no further one, so a loop's list stops growing. */
export function withInputsOf(heir: Holder, lost: Holder, beside: readonly NamedInput[]): NamedInput[] | undefined {
  const known = inputsOf(heir);
  if (lost.merged === known || known.length >= MAX_MERGED_INPUTS) return undefined;
  let all: NamedInput[] | undefined;
  for (const input of inputsOf(lost)) {
    if (isMadeFrom(known, input) || isMadeFrom(beside, input)) continue;
    all ??= [...known];
    all.push(input);
  }
  return all;
}

function isMadeFrom(inputs: readonly NamedInput[], { key, label }: NamedInput): boolean {
  for (const input of inputs) {
    if (input.label !== label) continue;
    const head = plainKey(input.key);
    if (key === head || (key[head.length] === '.' && key.startsWith(head))) return true;
  }
  return false;
}

export function sameInputs(left: Holder['merged'], right: Holder['merged']): boolean {
  if (left === right) return true;
  return left?.length === right?.length && Boolean(left?.every(({ key }, index) => key === right?.[index]?.key));
}
