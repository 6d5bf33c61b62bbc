import type { Records } from '../store/records.js';
import type { CatalogueTool } from '../tools/catalogue.js';

const COLLECTION = 'allowed-tools';

/** The tools of one config that the user has allowed for good. It is read on each use: another process may add one. */
export class Allowances {
  constructor(
    private readonly records: Records,
    private readonly configPath: string,
  ) {}

  has(tool: CatalogueTool): boolean {
    return this.records.get(COLLECTION, this.keyOf(tool)) !== undefined;
  }

  add(tool: CatalogueTool): void {
    this.records.put(COLLECTION, this.keyOf(tool), { format: 1 });
  }

  /** Returns whether it was there. */
  remove(tool: CatalogueTool): boolean {
    return this.records.delete(COLLECTION, this.keyOf(tool));
  }

  /** Also removes those of tools that are not offered just now. Returns each with its server. */
  clear(): { prefix: string; name: string }[] {
    return this.records.list(COLLECTION).flatMap(({ key }) => {
      const [configPath, prefix, name] = JSON.parse(key) as [string, string, string];
      return configPath === this.configPath && this.records.delete(COLLECTION, key) ? [{ prefix, name }] : [];
    });
  }

  /** Not its name at the gateway, which a change of prefix could pass to another tool. */
  private keyOf({ domain, ownName }: CatalogueTool): string {
    return JSON.stringify([this.configPath, domain, ownName]);
  }
}
