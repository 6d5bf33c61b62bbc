import { plainNumbers } from '../core/exact-json.js';
import { canonicalJson, sha256 } from '../core/hash.js';
import { isObject } from '../core/json.js';
import { MASK, MIN_SECRET_LENGTH, redactText } from '../core/redact.js';
import type { Records } from '../store/records.js';
import { type Definition, mapTexts } from './definition.js';
import type { Listing } from './upstream/listing.js';

export interface DefinitionChange {
  server: string;
  /** The server's own name for the tool. */
  tool: string;
  /** Lines that start with `-` or `+`, then the field's path and its value. */
  diff: string[];
}

interface Accepted {
  format: 1;
  tools: [name: string, definition: string][];
}

/** A server's instructions reach the model as its tools do, so they are watched under this name. */
export const INSTRUCTIONS_NAME = '(instructions)';
const COLLECTION = 'accepted-tool-definitions';

/** All of a listing that a change is looked for in. */
export function watchedDefinitions(listing: Listing | undefined): Definition[] {
  if (!listing) return [];
  return [...listing.tools, { name: INSTRUCTIONS_NAME, description: listing.instructions ?? '', inputSchema: {} }];
}

/** The definitions of one server as they were first seen, or last accepted. */
export class AcceptedDefinitions {
  private readonly key: string;

  constructor(
    private readonly records: Records,
    configPath: string,
    private readonly server: { name: string; secrets: readonly string[] },
  ) {
    this.key = JSON.stringify([configPath, server.name]);
  }

  /** Remembers the tools that are new, and returns how the others differ. A tool that went away stays remembered. */
  compare(tools: readonly Definition[]): DefinitionChange[] {
    const accepted = this.read();
    const unseen = tools.filter((tool) => !accepted.has(tool.name));
    if (unseen.length > 0) this.accept(unseen);
    return tools.flatMap((tool) => {
      const before = accepted.get(tool.name);
      if (before === undefined) return [];
      const after = this.textOf(tool);
      if (before === after || digestOf(before) === digestOf(after)) return [];
      return [{ server: this.server.name, tool: tool.name, diff: diffOf(JSON.parse(before), JSON.parse(after), '') }];
    });
  }

  /** The accepted form of each of these, with anything like a secret masked. */
  definitions(names: readonly string[]): Map<string, Definition> {
    const accepted = names.length > 0 ? this.read() : new Map<string, string>();
    return new Map(
      names.map((name) => {
        const { maskedTextDigest: _digest, ...definition } = JSON.parse(accepted.get(name) ?? '{}');
        return [name, definition as Definition];
      }),
    );
  }

  accept(tools: readonly Definition[]): void {
    const accepted = this.read();
    for (const tool of tools) accepted.set(tool.name, this.textOf(tool));
    this.records.put(COLLECTION, this.key, { format: 1, tools: [...accepted] } satisfies Accepted);
  }

  private read(): Map<string, string> {
    return new Map(this.records.get<Accepted>(COLLECTION, this.key)?.tools);
  }

  /** `_meta` is for programs, reaches no model, and often holds a build number. */
  private textOf({ _meta, ...offered }: Definition): string {
    // A server that could set the digest itself could hide a change behind it.
    // Numbers are compared by value: `1.0` for `1` is no change.
    const definition = { ...plainNumbers(offered), maskedTextDigest: undefined };
    const secrets = this.server.secrets.filter((secret) => secret.length >= MIN_SECRET_LENGTH);
    const whole = canonicalJson(
      mapTexts(definition, (text) => secrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), text)),
    );
    const masked = mapTexts(definition, (text) => redactText(text, secrets));
    // Text that looks like a secret is not stored, but a change must not be able to hide in it.
    return canonicalJson(masked) === whole ? whole : canonicalJson({ ...masked, maskedTextDigest: sha256(whole) });
  }
}

/** Of the definition before it was masked, so that a version which masks more sees no change in it. */
function digestOf(stored: string): string {
  const { maskedTextDigest } = JSON.parse(stored) as { maskedTextDigest?: string };
  return maskedTextDigest ?? sha256(stored);
}

function diffOf(before: unknown, after: unknown, path: string): string[] {
  if (isObject(before) && isObject(after)) {
    const [older, newer] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
    const keys = [...new Set([...older.keys(), ...newer.keys()])];
    return keys.flatMap((key) => diffOf(older.get(key), newer.get(key), path === '' ? key : `${path}.${key}`));
  }
  const [removed, added] = [JSON.stringify(before), JSON.stringify(after)];
  if (removed === added) return [];
  return [...(removed ? [`- ${path}: ${removed}`] : []), ...(added ? [`+ ${path}: ${added}`] : [])];
}
