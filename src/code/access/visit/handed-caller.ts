// A decorator may give the caller to what it wraps, as in `return view(user, *args)`.
import type { Call } from './calls.js';
import { isPrincipalName } from './identity.js';
import type { Term } from './terms.js';
import type { Visit } from './visit.js';

const HANDED = 'handed caller';

/** The member's visit shows which argument it is. A stranger's then hands on whatever stands there. */
export function handOnCaller(visit: Visit, { args, named = new Map() }: Call): void {
  for (const [place, value] of [...args.entries(), ...named]) {
    const slot = `${HANDED} ${place}`;
    if (visit.caller.isMember && value.role === 'identity') visit.slots.add(slot);
    if (visit.slots.has(slot)) visit.state?.store.set(HANDED, value);
  }
}

/** What a parameter with this name is given, if it is the caller. */
export function handedCaller(visit: Visit, name: string): Term | undefined {
  const handed = visit.state?.store.get(HANDED);
  const isInPath = () => visit.path.matches(new RegExp(`[<{:]${name}\\b`));
  return handed && (isPrincipalName(name) || name === 'user') && !isInPath() ? handed : undefined;
}
