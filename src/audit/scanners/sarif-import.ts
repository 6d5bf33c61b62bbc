import type { Snapshot } from '../../code/files/snapshot.js';
import { type Confidence, type Hop, SEVERITIES, type Severity } from '../../code/results.js';
import { escapeLine, truncate } from '../../core/escape.js';
import { redactText } from '../../core/redact.js';
import type { Claim } from '../finding.js';
import { readJsonFile } from '../json-file.js';
import { MAX_IMPORTED_HOPS, MAX_MESSAGE_CHARACTERS, MAX_NAME_CHARACTERS } from '../limits.js';
import { evidenceFor } from '../quotes.js';
import { isAboutSecret } from './merge.js';
import { fileOf } from './sarif-paths.js';
import { type SarifLocation, type SarifResult, type SarifRule, type SarifRun, sarifLogSchema } from './sarif-schema.js';

export interface Imported {
  claims: Claim[];
  /** The scanners that say of themselves that they did not finish. */
  unfinished: string[];
  /** All that the log names, whether or not they found anything. */
  scanners: string[];
}

/** What all results of one rule share. A rule may be long, so it is read once. */
interface RuleFacts {
  rule?: SarifRule;
  cwe?: number;
  confidence: Confidence;
  description: string;
  advice: string;
}

const OWN_ORIGINS = new Set(['engine', 'model']);
const SECRET_SCANNERS = new Set(['gitleaks', 'trufflehog', 'secretlint']);
const SEVERITY_OF_LEVEL = new Map<string, Severity>([
  ['error', 'high'],
  ['note', 'low'],
  ['none', 'low'],
]);
/** What scanners write in place of a snippet that they withhold. */
const WITHHELD = /^(REDACTED|requires login)$/;
/** How far below a region's start its snippet's first line is sought. */
const SNIPPET_REACH_LINES = 50;

/** The results of a SARIF file, as claims for Verification. Results that their scanner suppressed are left out, if asked. */
export function importSarif(path: string, snapshot: Snapshot, obeysSuppressions: boolean, scanned?: string): Imported {
  const { runs } = readJsonFile(path, sarifLogSchema, 'SARIF file', 'Name a SARIF 2.1.0 log.');
  const isSuppressed = (result: SarifResult): boolean =>
    obeysSuppressions && Boolean(result.suppressions?.some(({ status = 'accepted' }) => status === 'accepted'));
  const claims = runs.flatMap((run) => {
    const { driver, extensions = [] } = run.tool;
    const own = (driver.rules ?? []).map(factsOf);
    const others = extensions.flatMap(({ rules }) => rules ?? []).map(factsOf);
    const byId = new Map([...own, ...others].map((facts) => [facts.rule?.id, facts]));
    const origin = originOf(run);
    return (run.results ?? [])
      .filter((result) => !/^(pass|notApplicable)$/.test(result.kind ?? '') && result.baselineState !== 'absent')
      .filter((result) => !isSuppressed(result))
      .map((result) => {
        const facts = byId.get(result.ruleId ?? result.rule?.id) ?? own[result.ruleIndex ?? -1] ?? factsOf(undefined);
        return claimOf(result, facts, { run, origin, snapshot, scanned });
      });
  });
  const failed = runs.filter((run) => run.invocations?.some((it) => it.executionSuccessful === false));
  return { claims, unfinished: [...new Set(failed.map(originOf))], scanners: runs.map(originOf) };
}

function factsOf(rule: SarifRule | undefined): RuleFacts {
  const taxa = rule?.relationships?.map(({ target }) => target);
  return {
    rule,
    cwe: cweOf(rule?.properties, taxa),
    confidence: confidenceOf(rule),
    description: clean(rule?.shortDescription?.text ?? '', MAX_NAME_CHARACTERS),
    advice: clean(rule?.help?.text ?? '', MAX_MESSAGE_CHARACTERS),
  };
}

function claimOf(
  result: SarifResult,
  facts: RuleFacts,
  { run, origin, snapshot, scanned }: { run: SarifRun; origin: string; snapshot: Snapshot; scanned?: string },
): Claim {
  const { rule, description, advice } = facts;
  const id = clean(result.ruleId ?? result.rule?.id ?? rule?.id ?? '', MAX_NAME_CHARACTERS) || 'unnamed';
  const cwe =
    cweOf(result.properties) ?? facts.cwe ?? cweOf(undefined, result.taxa) ?? (SECRET_SCANNERS.has(origin) ? 798 : 0);
  const isSecret = isAboutSecret({ cwe, rule: id });
  const hopOf = (location: SarifLocation | undefined): Hop => {
    const path = fileOf(location, run, snapshot, scanned);
    snapshot.addLockFile(path);
    return {
      file: snapshot.has(path) ? path : clean(path, MAX_NAME_CHARACTERS),
      line: location?.physicalLocation?.region?.startLine ?? 1,
      note: isSecret ? '' : clean(location?.message?.text ?? '', MAX_NAME_CHARACTERS),
    };
  };
  const [primary] = result.locations ?? [];
  const { file, line } = hopOf(primary);
  // A step may be words alone. It cites nothing, so it cannot make its result fail.
  const flow = (result.codeFlows?.[0]?.threadFlows[0]?.locations ?? [])
    .filter(({ location }) => location?.physicalLocation)
    .slice(-MAX_IMPORTED_HOPS)
    .map(({ location }) => hopOf(location));
  const steps = flow.filter((hop) => hop.file !== file || hop.line !== line);
  const saw = snippetOf(primary, line);
  const message = clean(messageOf(result, rule), MAX_MESSAGE_CHARACTERS);
  // Some scanners repeat the message as the rule's help.
  const hasAdvice = advice !== '' && (message === '' || !advice.startsWith(message.slice(0, 20)));
  return {
    rule: id,
    title: description !== '' && !description.includes(id) ? description : id.split('.').at(-1) || id,
    cwe,
    severity: isSecret && SECRET_SCANNERS.has(origin) ? 'high' : severityOf(result, rule),
    confidence: facts.confidence,
    file,
    line,
    // A scanner's own words may repeat the secret.
    message: isSecret ? `${origin} reports a secret on this line.` : message,
    fix: isSecret
      ? 'Revoke it, and read its successor from the environment or a secret store.'
      : hasAdvice
        ? advice
        : `See the rule ${id} of ${origin}.`,
    origin,
    ...(primary?.physicalLocation?.region?.startLine === undefined && { whole_file: true }),
    evidence: [...steps, { file, line, note: `reported by ${origin}` }].map((hop) => evidenceFor(snapshot, hop)),
    ...(saw && { saw }),
  };
}

/** A snippet may hold more lines than its region. Its first line of text is always inside, and near the start. */
function snippetOf(location: SarifLocation | undefined, line: number): Claim['saw'] {
  const { snippet, endLine = line } = location?.physicalLocation?.region ?? {};
  const [text] = snippet?.text?.trim().split(/[\r\n]/, 1) ?? [];
  if (!text || WITHHELD.test(text)) return undefined;
  return { text, lastLine: Math.max(line, Math.min(endLine, line + SNIPPET_REACH_LINES)) };
}

/** No file may pass its results off as our own. */
function originOf({ tool }: SarifRun): string {
  const name = /[a-z0-9][\w.-]{0,40}/.exec(tool.driver.name.toLowerCase())?.[0] ?? 'scanner';
  return OWN_ORIGINS.has(name) ? `imported-${name}` : name;
}

function messageOf({ message }: SarifResult, rule: SarifRule | undefined): string {
  const template = message?.text ?? rule?.messageStrings?.[message?.id ?? '']?.text ?? '';
  const fill = (whole: string, index: string): string =>
    message?.arguments?.[Number(index)]?.slice(0, MAX_NAME_CHARACTERS) ?? whole;
  return template.slice(0, MAX_MESSAGE_CHARACTERS * 10).replace(/\{(\d)\}/g, fill);
}

function cweOf(properties: SarifRule['properties'], taxa: SarifResult['taxa'] = []): number | undefined {
  const names = [
    ...(properties?.cwe ?? []).map((cwe) => `cwe ${cwe}`),
    ...(properties?.tags ?? []),
    ...taxa.map((taxon) => `${/cwe/i.test(taxon?.toolComponent?.name ?? '') ? 'cwe ' : ''}${taxon?.id}`),
  ];
  const number = /\bcwe[^\w\n]{1,4}(\d{1,5})\b/i.exec(names.join('\n'))?.[1];
  return number ? Number(number) : undefined;
}

/** The bands of `security-severity` are those of CVSS. */
function severityOf(result: SarifResult, rule: SarifRule | undefined): Severity {
  const stated = result.properties?.['security-severity'] ?? rule?.properties?.['security-severity'] ?? '';
  // Some scanners write the band's name.
  const named = SEVERITIES.find((severity) => severity === stated.toLowerCase());
  if (named) return named;
  const score = Number(stated);
  if (score >= 9) return 'critical';
  if (score >= 7) return 'high';
  if (score > 0) return score >= 4 ? 'medium' : 'low';
  const level = result.level ?? rule?.defaultConfiguration?.level ?? 'warning';
  return SEVERITY_OF_LEVEL.get(level.toLowerCase()) ?? 'medium';
}

function confidenceOf(rule: SarifRule | undefined): Confidence {
  const { tags = [], precision = '' } = rule?.properties ?? {};
  const word = (/(high|medium|low) confidence/i.exec(tags.join('\n'))?.[1] ?? precision).toLowerCase();
  if (word.includes('high')) return 'high';
  return word === 'low' ? 'low' : 'medium';
}

function clean(text: string, length: number): string {
  return truncate(escapeLine(redactText(text).replace(/\s+/g, ' ').trim()), length);
}
