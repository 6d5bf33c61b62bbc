export const PERMISSIONS = ['allow', 'ask', 'deny'] as const;
export type Permission = (typeof PERMISSIONS)[number];

/** What the user set for one server, or for all. Keys of `permissions` are tool names, in which `*` matches anything. */
export interface Policy {
  permission?: Permission;
  permissions?: Record<string, Permission>;
}

/**
 * What one policy says about a tool that goes by `names`, if anything. An exact name beats a pattern, and a pattern
 * beats the policy's default. Among equals the strictest wins, so the order of keys never matters.
 */
export function permissionFor(policy: Policy, names: readonly string[]): Permission | undefined {
  const lowered = names.map((name) => name.toLowerCase());
  const rules = Object.entries(policy.permissions ?? {}).filter(([pattern]) =>
    lowered.some((name) => matchesPattern(pattern.toLowerCase(), name)),
  );
  const exact = rules.filter(([pattern]) => !pattern.includes('*'));
  return strictest((exact.length > 0 ? exact : rules).map(([, permission]) => permission)) ?? policy.permission;
}

/** A rule for all servers and a server's own setting both hold. The default for all applies where neither speaks. */
export function decide(all: Policy, server: Policy, names: readonly string[]): Permission | undefined {
  const general = permissionFor({ permissions: all.permissions }, names);
  return strictest([general, permissionFor(server, names)]) ?? all.permission;
}

export function strictest(permissions: readonly (Permission | undefined)[]): Permission | undefined {
  return PERMISSIONS.findLast((permission) => permissions.includes(permission));
}

/** Whole-text match, where `*` stands for any text. */
export function matchesPattern(pattern: string, text: string): boolean {
  const [first = '', ...middle] = pattern.split('*');
  const last = middle.pop();
  if (last === undefined) return pattern === text;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const part of middle) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}
