// One language's `access` rules, found by the end of a dotted name.
import type { AccessRule } from '../rules/access-schema.js';
import { append, type RuleSource } from '../rules/rule-set.js';

interface Entry {
  parts: string[];
  rule: AccessRule;
  fromUser: boolean;
}

const partsOf = (name: string): string[] => name.toLowerCase().split(/[./\\]+/);
/** A module's major version, as in `jwt/v5`, is no part of its name. */
const unversioned = (name: string): string[] => partsOf(name).filter((part) => !/^v\d+$/.test(part));

export class Rulebook {
  private readonly byLastName = new Map<string, Entry[]>();
  /** The symbols of `harmless` rules that end in `.*`, without it. */
  private readonly harmlessPackages: string[][];
  readonly hasUserRules: boolean;

  constructor(sources: readonly RuleSource[]) {
    for (const { file, fromUser } of sources) {
      for (const rule of file.access) {
        for (const parts of rule.symbol.map(partsOf))
          append(this.byLastName, parts.at(-1) as string, { parts, rule, fromUser });
      }
    }
    for (const entries of this.byLastName.values())
      entries.sort(
        (left, right) => Number(right.fromUser) - Number(left.fromUser) || right.parts.length - left.parts.length,
      );
    this.harmlessPackages = (this.byLastName.get('*') ?? []).flatMap(({ parts, rule }) =>
      rule.is === 'harmless' ? [parts.slice(0, -1)] : [],
    );
    this.hasUserRules = sources.some(({ file, fromUser }) => fromUser && file.access.length > 0);
  }

  /** A user's rule wins, and then the longest. */
  find(name: string | undefined): AccessRule | undefined {
    return name ? this.entryFor(name)?.rule : undefined;
  }

  /** Only a user's rule speaks for the project's own code. */
  declared(name: string): AccessRule | undefined {
    const entry = this.hasUserRules ? this.entryFor(name) : undefined;
    return entry?.fromUser ? entry.rule : undefined;
  }

  isInHarmlessPackage(name: string): boolean {
    const given = unversioned(name);
    return this.harmlessPackages.some((parts) => parts.every((part, index) => part === given[index]));
  }

  private entryFor(name: string): Entry | undefined {
    const last = name.slice(Math.max(name.lastIndexOf('.'), name.lastIndexOf('/')) + 1);
    const entries = this.byLastName.get(last.toLowerCase());
    if (!entries) return undefined;
    const given = unversioned(name);
    return entries.find(({ parts }) =>
      parts.every((part, index) => part === '*' || part === given[given.length - parts.length + index]),
    );
  }
}
