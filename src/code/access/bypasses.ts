// A setting such as `SKIP_AUTH` is taken to be off. The gate still needs to know what it would let through.
import type { Access, Check } from './result.js';
import type { Spot } from './visit/terms.js';

function locksOf({ level, requirements, checks = [] }: Access): number {
  const isGuarded = level === 'signed_in' || level === 'restricted';
  const firm = checks.filter(({ kind, isSwitchable }) => /^(?:owner|scope|listing)$/.test(kind) && !isSwitchable);
  return Number(isGuarded) + requirements.filter(({ sometimes }) => !sometimes).length + firm.length;
}

/** One check for each lock that holds only while the setting at `spot` is off. */
export function withBypasses(access: Access, spot: Spot, judgeSwitchedOn: () => Access): Access {
  const locks = locksOf(access);
  const lost = locks === 0 ? 0 : locks - locksOf(judgeSwitchedOn());
  if (lost <= 0) return access;
  const bypass: Check = { kind: 'bypass', evidence: [{ ...spot, note: 'this setting switches a guard off' }] };
  return { ...access, checks: [...(access.checks ?? []), ...Array.from({ length: lost }, () => bypass)] };
}
