// The variables and fields of one path. Most branches change none, so a copy shares them until it is written to.
import { join, type Term } from './terms.js';

export class Store {
  constructor(
    private terms = new Map<string, Term>(),
    private isShared = false,
  ) {}

  get(key: string): Term | undefined {
    return this.terms.get(key);
  }

  has(key: string): boolean {
    return this.terms.has(key);
  }

  set(key: string, value: Term): void {
    if (this.terms.get(key) !== value) this.owned().set(key, value);
  }

  delete(key: string): void {
    if (this.terms.has(key)) this.owned().delete(key);
  }

  copy(): Store {
    this.isShared = true;
    return new Store(this.terms, true);
  }

  startingWith(prefix: string): Term[] {
    const found: Term[] = [];
    for (const key of this.terms.keys()) if (key.startsWith(prefix)) found.push(this.terms.get(key) as Term);
    return found;
  }

  /** Takes in another path. `alone` gives the value of what only one of the two has set. */
  merge({ terms: others }: Store, alone: (key: string, value: Term) => Term): void {
    if (others === this.terms) return;
    others.forEach((value, key) => {
      const own = this.terms.get(key);
      if (own !== value) this.set(key, own ? join(own, value) : alone(key, value));
    });
    if (this.terms.size > others.size)
      this.terms.forEach((value, key) => {
        if (!others.has(key)) this.set(key, alone(key, value));
      });
  }

  private owned(): Map<string, Term> {
    if (this.isShared) this.terms = new Map(this.terms);
    this.isShared = false;
    return this.terms;
  }
}
