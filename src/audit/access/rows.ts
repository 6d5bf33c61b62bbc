// The access map as it is printed. Its fields are a promise.

import type { RouteAccess } from '../../code/access/result.js';
import type { Snapshot } from '../../code/files/snapshot.js';
import type { EntryPoint } from '../../code/project-map.js';
import type { AccessLevel, Hop } from '../../code/results.js';
import { redactText } from '../../core/redact.js';
import type { Evidence } from '../finding.js';
import { evidenceFor } from '../quotes.js';

export interface AccessRow extends Pick<EntryPoint, 'method' | 'path' | 'file' | 'line' | 'type' | 'handler'> {
  level: AccessLevel;
  /** For `restricted`: roles or permissions, as written. */
  requires: string[];
  /** From where the guard is attached to where it refuses. For any other route, why it has its level. */
  evidence: Evidence[];
  /** The caller needs one name of each. */
  requirements: RowRequirement[];
  owner_check?: Evidence;
  /** For `open`: the project says that anyone may call it. */
  declared_public?: true;
  /** For `unknown`: a guard was seen, and may not apply. */
  may_be_guarded?: true;
}

export interface RowRequirement {
  any_of: string[];
  /** Only some requests to the route need it. */
  sometimes?: true;
  /** They are names of the project's fields or functions. */
  named_by_code?: true;
  evidence: Evidence[];
}

export function accessRows(routes: readonly RouteAccess[], snapshot: Snapshot): AccessRow[] {
  const quoted = (hops: readonly Hop[]): Evidence[] =>
    hops.map((hop) => evidenceFor(snapshot, hop)).filter(({ quote }) => quote !== '');
  return routes.map(({ point, level, requirements, evidence, ownerCheck, declaredPublic, mayBeGuarded }) => {
    const { method, path, file, line, type, handler } = point;
    const needed = level === 'restricted' ? requirements.filter(({ sometimes }) => !sometimes) : [];
    const [owner] = quoted(ownerCheck ? [ownerCheck] : []);
    return {
      method,
      path,
      file,
      line,
      level,
      requires: [...new Set(needed.flatMap(({ anyOf }) => anyOf.map((name) => redactText(name))))],
      evidence: quoted(evidence),
      type,
      ...(handler && { handler }),
      requirements: requirements.map((each) => ({
        any_of: each.anyOf.map((name) => redactText(name)),
        ...(each.sometimes && { sometimes: each.sometimes }),
        ...(each.areNames && { named_by_code: each.areNames }),
        evidence: quoted(each.evidence),
      })),
      ...(owner && { owner_check: owner }),
      ...(declaredPublic && { declared_public: declaredPublic }),
      ...(mayBeGuarded && { may_be_guarded: mayBeGuarded }),
    };
  });
}

export function routeName({ type, method, path }: Pick<AccessRow, 'type' | 'method' | 'path'>): string {
  return `${type === 'http' ? method : type} ${path}`;
}

/** Such as `(editor or admin) and posts:write`. */
export function requiresText({ level, requirements }: AccessRow): string {
  const needed = level === 'restricted' ? requirements.filter(({ sometimes }) => !sometimes) : [];
  return needed
    .map(({ any_of: names }) =>
      names.length > 1 && needed.length > 1 ? `(${names.join(' or ')})` : names.join(' or '),
    )
    .join(' and ');
}
