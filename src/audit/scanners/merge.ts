import { MASK } from '../../core/redact.js';
import type { Claim } from '../finding.js';
import { concealed } from '../quotes.js';
import { placeOf } from '../report/wording.js';

/** Scanners give one flaw different numbers. Each row is one flaw. */
const CREDENTIALS = [798, 259, 321, 547];
const FAMILIES = [
  CREDENTIALS,
  [78, 77, 88],
  [94, 95, 96, 1336],
  [89, 564],
  [22, 23, 36, 73],
  [79, 80, 83],
  [327, 326, 328, 916],
  [330, 338],
  [1333, 400],
  [489, 215],
];
const FAMILY_OF = new Map(FAMILIES.flatMap((family) => family.map((cwe) => [cwe, family[0]] as const)));

export function familyOf(cwe: number): number {
  return FAMILY_OF.get(cwe) ?? cwe;
}

export function isAboutSecret({ cwe, rule }: Pick<Claim, 'cwe' | 'rule'>): boolean {
  return CREDENTIALS.includes(cwe) || /secret|credential|api[-_.]?key|private[-_.]?key|hard-?coded/i.test(rule);
}

/** Another scanner may know a secret that our masking does not. No finding may then quote that line in full. */
export function concealSecrets(claims: readonly Claim[]): Claim[] {
  const foreign = claims.filter((claim) => claim.origin !== 'engine' && isAboutSecret(claim));
  if (foreign.length === 0) return [...claims];
  const places = new Set(foreign.flatMap(({ evidence }) => evidence.map(placeOf)));
  // Where the engine reports the secret itself, its masking has found it.
  for (const claim of claims) {
    if (claim.origin === 'engine' && isAboutSecret(claim) && claim.evidence.at(-1)?.quote.includes(MASK))
      places.delete(placeOf(claim));
  }
  return claims.map((claim) => ({
    ...claim,
    evidence: claim.evidence.map((step) =>
      places.has(placeOf(step)) ? { ...step, quote: concealed(step.quote) } : step,
    ),
  }));
}

/** The same for two claims of one kind on one line. */
function flawKey({ file, line, cwe, rule }: Claim): string {
  return `${file}:${line}:${familyOf(cwe) || rule}`;
}

/** One flaw gives one finding: a scanner's claim joins another finder's of the same kind on the same line. */
export function mergeClaims(claims: readonly Claim[]): Claim[] {
  const merged: Claim[] = [];
  const byFlaw = new Map<string, Claim>();
  for (const original of claims) {
    const claim = { ...original };
    const key = flawKey(claim);
    const first = byFlaw.get(key);
    if (!first || claim.origin === 'engine' || (first.origin === claim.origin && first.rule !== claim.rule)) {
      if (!first) byFlaw.set(key, claim);
      merged.push(claim);
    } else if (first.origin !== claim.origin) {
      first.also_reported_by = [...new Set([...(first.also_reported_by ?? []), claim.origin])];
    }
  }
  return merged;
}
