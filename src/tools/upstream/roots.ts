import { setTimeout as delay } from 'node:timers/promises';
import type { Client } from '@modelcontextprotocol/client';
import { canonicalJson } from '../../core/hash.js';
import { PROBE_TIMEOUT_MS, ROOTS_SETTLE_MS, ROOTS_WAIT_MS } from '../limits.js';

/** The folders that a client works in, as `roots/list` gives them. */
export type Roots = readonly unknown[];

export function areSameRoots(left: Roots, right: Roots): boolean {
  return canonicalJson(left) === canonicalJson(right);
}

/** What one life of a server before revision 2026-07-28 has been told of its roots. Such a server keeps them. */
export class ToldRoots {
  /** Absent until the server asks. Most never do, and then any client may share them. */
  told: Roots | undefined;
  private settled: Promise<boolean> = Promise.resolve(true);
  private onAsked: (() => void) | undefined;

  constructor(private readonly client: Client) {}

  /** The answer to `roots/list`. */
  tell(roots: Roots): { roots: Roots } {
    if (roots.length > 0) this.settled = this.settle();
    this.told = roots;
    this.onAsked?.();
    return { roots };
  }

  /** Has the server ask again, unless it has these. False if only a restart would make it take them. */
  async bringTo(roots: Roots): Promise<boolean> {
    if (this.told === undefined || areSameRoots(this.told, roots)) return this.settled;
    // A server takes an empty list to mean "no change".
    if (roots.length === 0) return false;
    const asked = new Promise<boolean>((resolve) => {
      this.onAsked = () => resolve(true);
    });
    this.client.notification({ method: 'notifications/roots/list_changed' }).catch(() => {});
    return (await Promise.race([asked, delay(ROOTS_WAIT_MS, false, { ref: false })])) && this.settled;
  }

  /** The protocol has no word for "applied", and a file server checks each folder on disk first. */
  private async settle(): Promise<boolean> {
    for (const pause of [0, ROOTS_SETTLE_MS]) {
      await delay(pause);
      await this.client.ping({ timeout: PROBE_TIMEOUT_MS }).catch(() => {});
    }
    return true;
  }
}
