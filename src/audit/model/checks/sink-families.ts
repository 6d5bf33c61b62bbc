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

/** Improper validation, and injection of no named kind. */
const OF_ANY_SINK = [20, 74];
/** Other numbers under which input that controls such a sink is reported. */
const KINDRED: Record<string, number[]> = {
  code: [98, 470, 749, 829, 913, 917],
  template: [917],
  deserialize: [470, 913, 915],
  sql: [943],
  nosql: [89],
  xpath: [91],
  xml: [776, 827],
  path: [59, 98, 434, 552, 610],
  request: [441, 610],
  redirect: [610],
  html: [116],
  regex: [185, 625],
};

/** A missing owner check on a query's line is not: it leaves open whether the query can be injected. */
export function isWeaknessOf(category: string, cwe: number): boolean {
  return sinkFamilies().get(category) === familyOf(cwe) || [...OF_ANY_SINK, ...(KINDRED[category] ?? [])].includes(cwe);
}
