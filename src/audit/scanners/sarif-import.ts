import { posix } from 'node:path';
import type { Snapshot } from '../../code/files/snapshot.js';
import type { Confidence, Hop, Severity } from '../../code/results.js';
import { escapeLine, truncate } from '../../core/escape.js';
import { redactText } from '../../core/redact.js';
import type { Claim } from '../finding.js';
import { MAX_IMPORTED_HOPS, MAX_MESSAGE_CHARACTERS } from '../limits.js';
import { evidenceFor } from '../quotes.js';
import { readJson } from '../report/saved.js';
import { isAboutSecret } from './merge.js';
import { type SarifLocation, type SarifResult, type SarifRule, type SarifRun, sarifLogSchema } from './sarif-schema.js';

const OWN_ORIGINS = new Set(['engine', 'model']);
const SECRET_SCANNERS = new Set(['gitleaks', 'trufflehog', 'secretlint']);
const SEVERITY_OF_LEVEL: Record<string, Severity> = { error: 'high', warning: 'medium', note: 'low', none: 'low' };
/** What scanners write in place of a snippet that they withhold. */
const WITHHELD = /^(REDACTED|requires login)$/;
const MAX_NAME_CHARACTERS = 200;

/** The results of a SARIF file, as claims for Verification. Results that their scanner suppressed are left out, if asked. */
export function importSarif(path: string, snapshot: Snapshot, obeysSuppressions: boolean): Claim[] {
  const { runs } = readJson(path, sarifLogSchema, 'SARIF file', 'Name a SARIF 2.1.0 log.');
  return runs.flatMap((run) => {
    const { driver, extensions = [] } = run.tool;
    const rules = new Map([driver, ...extensions].flatMap((part) => part.rules ?? []).map((rule) => [rule.id, rule]));
    const isSuppressed = (result: SarifResult): boolean =>
      obeysSuppressions && Boolean(result.suppressions?.some(({ status = 'accepted' }) => status === 'accepted'));
    return (run.results ?? [])
      .filter((result) => !/^(pass|notApplicable)$/.test(result.kind ?? '') && result.baselineState !== 'absent')
      .filter((result) => !isSuppressed(result))
      .map((result) => {
        const rule = rules.get(result.ruleId ?? result.rule?.id ?? '') ?? driver.rules?.[result.ruleIndex ?? -1];
        return claimOf(result, rule, run, snapshot);
      });
  });
}

function claimOf(result: SarifResult, rule: SarifRule | undefined, run: SarifRun, snapshot: Snapshot): Claim {
  const origin = originOf(run.tool.driver.name);
  const id = clean(result.ruleId ?? result.rule?.id ?? rule?.id ?? 'unnamed', MAX_NAME_CHARACTERS);
  const cwe = cweOf(result, rule) ?? (SECRET_SCANNERS.has(origin) ? 798 : 0);
  const isSecret = isAboutSecret({ cwe, rule: id });
  const hopOf = (location: SarifLocation | undefined): Hop => ({
    file: fileOf(location, run, snapshot),
    line: location?.physicalLocation?.region?.startLine ?? 1,
    note: isSecret ? '' : clean(location?.message?.text ?? '', MAX_NAME_CHARACTERS),
  });
  const [primary] = result.locations ?? [];
  const { file, line } = hopOf(primary);
  const flow = (result.codeFlows?.[0]?.threadFlows[0]?.locations ?? [])
    .slice(-MAX_IMPORTED_HOPS)
    .map(({ location }) => hopOf(location));
  const steps = flow.filter((hop) => hop.file !== file || hop.line !== line);
  const { snippet, endLine = line } = primary?.physicalLocation?.region ?? {};
  const seen = snippet?.text?.trim();
  // Some scanners repeat the message as the rule's help.
  const advice = rule?.help?.text?.startsWith(messageOf(result, rule).slice(0, 20) || '\0')
    ? undefined
    : rule?.help?.text;
  const description = rule?.shortDescription?.text;
  return {
    rule: id,
    title: clean(
      description && !description.includes(id) ? description : (id.split('.').at(-1) ?? id),
      MAX_NAME_CHARACTERS,
    ),
    cwe,
    severity: isSecret && SECRET_SCANNERS.has(origin) ? 'high' : severityOf(result, rule),
    confidence: confidenceOf(rule),
    file,
    line,
    // A scanner's own words may repeat the secret.
    message: isSecret
      ? `${origin} reports a secret on this line.`
      : clean(messageOf(result, rule), MAX_MESSAGE_CHARACTERS),
    fix: isSecret
      ? 'Revoke it, and read its successor from the environment or a secret store.'
      : clean(advice ?? `See the rule ${id} of ${origin}.`, MAX_MESSAGE_CHARACTERS),
    origin,
    evidence: [...steps, { file, line, note: `reported by ${origin}` }].map((hop) => evidenceFor(snapshot, hop)),
    ...(seen && !WITHHELD.test(seen) && { saw: { text: withoutContext(seen), lastLine: endLine } }),
  };
}

/** A snippet may hold more lines than its region. Its first is always inside. */
function withoutContext(snippet: string): string {
  return snippet.split(/\r?\n/)[0] ?? snippet;
}

/** No file may pass its results off as our own. */
function originOf(toolName: string): string {
  const name = /[a-z0-9][\w.-]{0,40}/.exec(toolName.toLowerCase())?.[0] ?? 'scanner';
  return OWN_ORIGINS.has(name) ? `imported-${name}` : name;
}

function messageOf({ message }: SarifResult, rule: SarifRule | undefined): string {
  const template = message?.text ?? rule?.messageStrings?.[message?.id ?? '']?.text ?? '';
  const fill = (whole: string, index: string): string =>
    message?.arguments?.[Number(index)]?.slice(0, MAX_NAME_CHARACTERS) ?? whole;
  return template.slice(0, MAX_MESSAGE_CHARACTERS * 10).replace(/\{(\d)\}/g, fill);
}

function cweOf(result: SarifResult, rule: SarifRule | undefined): number | undefined {
  for (const source of [result.properties, rule?.properties]) {
    const number = /\bcwe\W{1,4}(\d{1,5})\b/i.exec(JSON.stringify({ cwe: source?.cwe, tags: source?.tags }))?.[1];
    if (number) return Number(number);
  }
  const references = [...(result.taxa ?? []), ...(rule?.relationships ?? []).map(({ target }) => target)];
  const taxon = references.map((reference) => JSON.stringify(reference) ?? '').find((text) => /cwe/i.test(text));
  const number = /"id":"(?:cwe-)?(\d{1,5})"/i.exec(taxon ?? '')?.[1];
  return number ? Number(number) : undefined;
}

/** The bands of `security-severity` are those of CVSS. */
function severityOf(result: SarifResult, rule: SarifRule | undefined): Severity {
  const score = Number(result.properties?.['security-severity'] ?? rule?.properties?.['security-severity']);
  if (score >= 9) return 'critical';
  if (score >= 7) return 'high';
  if (score > 0) return score >= 4 ? 'medium' : 'low';
  const level = (result.level ?? rule?.defaultConfiguration?.level ?? 'warning').toLowerCase();
  return (Object.hasOwn(SEVERITY_OF_LEVEL, level) && SEVERITY_OF_LEVEL[level]) || 'medium';
}

function confidenceOf(rule: SarifRule | undefined): Confidence {
  const stated = /(high|medium|low) confidence/i.exec(JSON.stringify(rule?.properties?.tags) ?? '')?.[1];
  const word = String(stated ?? rule?.properties?.precision).toLowerCase();
  if (word.includes('high')) return 'high';
  return word === 'low' ? 'low' : 'medium';
}

/** The audited file that a location means. A log may come from another machine, or from a folder above the root. */
function fileOf(location: SarifLocation | undefined, run: SarifRun, snapshot: Snapshot): string {
  const direct = location?.physicalLocation?.artifactLocation;
  const artifact = direct?.uri === undefined ? run.artifacts?.[direct?.index ?? -1]?.location : direct;
  const base = run.originalUriBaseIds?.[artifact?.uriBaseId ?? '']?.uri ?? '';
  const path = posix.normalize(decoded(artifact?.uri ?? '(no location)'));
  const root = snapshot.tree.root.replaceAll('\\', '/');
  const full = posix.join(decoded(base), path);
  const inside = [path, full].find((candidate) => candidate.startsWith(`${root}/`))?.slice(root.length + 1);
  if (inside !== undefined) return inside;
  if (snapshot.has(path)) return path;
  const segments = full.split('/');
  const isAbsolute = /^(\/|[a-z]:)/i.test(full);
  for (let start = 0; start < segments.length; start++) {
    const tail = segments.slice(start).join('/');
    const isRootsOwnName = start === 0 || root.endsWith(`/${segments.slice(0, start).join('/')}`);
    if ((isAbsolute || isRootsOwnName) && snapshot.has(tail)) return tail;
  }
  return clean(path, MAX_NAME_CHARACTERS);
}

function decoded(uri: string): string {
  const path = uri
    .slice(0, 4096)
    .replace(/^file:(\/\/[^/]*)?/i, '')
    .replace(/^\/(?=[a-z]:)/i, '');
  try {
    return decodeURIComponent(path).replaceAll('\\', '/');
  } catch {
    return path.replaceAll('\\', '/');
  }
}

function clean(text: string, length: number): string {
  return truncate(escapeLine(redactText(text).replace(/\s+/g, ' ').trim()), length);
}
