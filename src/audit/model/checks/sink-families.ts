import { sharedRules } from '../../../code/rules/load.js';
import { familyOf } from '../../scanners/merge.js';

let families: Map<string, number> | undefined;

/** The family of weaknesses that a sink of each category stands for. */
export function sinkFamilies(): ReadonlyMap<string, number> {
  families ??= new Map(
    sharedRules()
      .flatMap(({ file }) => Object.entries(file.categories))
      .filter(([, { inventory }]) => inventory)
      .map(([name, { cwe }]) => [name, familyOf(cwe)]),
  );
  return families;
}
