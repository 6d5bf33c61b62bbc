// Half of the proof that a baseline's secret is fixed: it is now read from the environment. The value in the baseline's
// commit cannot be the whole proof, since the audited files may have differed from that commit.
import { looksGenerated } from '../../code/secrets/judging.js';
import { withoutSpacing } from '../../core/quotes.js';
import { MASK, redactText } from '../../core/redact.js';
import type { KnownFinding } from '../report/comparison.js';
import { placeOf } from '../report/wording.js';
import {
  type ChangedFiles,
  COMMENT_LINE,
  firstInCode,
  firstPlace,
  type LinesOf,
  placesOf,
  SECRET_RULE,
} from './known.js';

const READERS = [
  String.raw`(?:os\.)?(?:environ(?:\.get)?|[gG]etenv)`,
  String.raw`process\.env|ENV(?:\.fetch)?|\$_ENV|env`,
  String.raw`System\.getenv|Environment\.GetEnvironmentVariable`,
];
/** On text with no spacing. A fallback is allowed only if it is empty. */
const LOOK_UPS = [
  String.raw`(?:${READERS.join('|')})[[(]["'](\w+)["'](?:,(?:""|''))?[\])]`,
  String.raw`process\.env\.(\w+)`,
  String.raw`["']?\$\{(\w+)\}["']?`,
];
const WHOLE_LOOK_UP = new RegExp(String.raw`^(?:${LOOK_UPS.join('|')})!?(?:(?:\|\||\?\?)(?:""|''))?(?:$|[;,)}\]#]|//)`);
const CONTINUATION = /^\s*(?:\|\||&&|[?+.]|(?:or|if)\b[^:]*$)/;
const ASSIGNED_NAME = /\b(\w+)["']?\]?\s*(?:=>|:=|=(?!=)|:(?![:/]))/g;
/** As in `setdefault('NAME', value)`, `ENV['NAME'] ||= value`, and `ENV NAME value` in a container file. */
const OTHER_ASSIGNERS = /(?<=["']),(?!\s*(?:""|''))|(?:\|\||\?\?)=|(?<=^ENV \w{1,99}) /g;
const NO_VALUE = /^(?:""|'')?(?:$|[;,#])/;

export function environmentJudge(
  findings: readonly KnownFinding[],
  linesOf: LinesOf,
  changedFiles?: ChangedFiles,
): (finding: KnownFinding) => string | undefined {
  const reported = new Set(
    findings.flatMap((finding) => (finding.rule === SECRET_RULE ? placesOf(finding).map(placeOf) : [])),
  );
  let change: { files: ReturnType<ChangedFiles>; stray?: string } | undefined;
  return (finding) => {
    const variables = placesOf(finding).map(({ file, quote }) => variablesFor(redactText(quote), linesOf(file) ?? []));
    if (variables.some((names) => names.length === 0))
      return 'it is not read from the environment alone, and only --diff can show that its value is gone';
    if (!change) {
      const files = changedFiles?.();
      const isStray = (text: string, place: string): boolean => mayHoldSecret(text) && !reported.has(place);
      change = { files, stray: files && firstPlace(files, isStray) };
    }
    const { files, stray } = change;
    if (!files) return 'the files that changed are no longer as the later audit saw them';
    if (stray) return `${stray} may hold its value, and only --diff can tell`;
    const setter = firstInCode(files, (text) => variables.flat().some((variable) => givesValue(text, variable)));
    return setter && `${setter} gives its variable a value, and only --diff can tell which`;
  };
}

/** The variables that now stand where the quote had its secret. None if any line gives that name something else. */
function variablesFor(quote: string, lines: readonly string[]): string[] {
  const lead = /^(?:"[^"]*"|'[^']*'|[^"'])*/.exec(quote.slice(0, Math.max(0, quote.indexOf(MASK))))?.[0] ?? '';
  const assignment = [...lead.matchAll(ASSIGNED_NAME)].at(-1);
  const name = assignment?.[1];
  /** Such as `connect(host,`, where the secret was an argument. */
  const opening = withoutSpacing(lead.slice(assignment ? assignment.index + assignment[0].length : 0));
  if (!name && !opening) return [];
  const variables = lines.flatMap((line, index) => {
    if (COMMENT_LINE.test(line)) return [];
    const bare = withoutSpacing(line);
    const values = name ? valuesOf(name, line) : bare.startsWith(opening) ? [bare] : [];
    const isContinued = !/[;,]$/.test(bare) && CONTINUATION.test(lines[index + 1] ?? '');
    return values.map((value) =>
      isContinued ? undefined : (variableIn(value) ?? variableIn(value.replace(opening, ''))),
    );
  });
  return variables.every((variable) => variable !== undefined) ? variables : [];
}

/** The rest of the line after each place that gives the name a value, other than the name itself. */
function valuesOf(name: string, line: string): string[] {
  return [...line.matchAll(ASSIGNED_NAME)]
    .filter(([, assigned]) => assigned === name)
    .map(({ 0: written, index }) => withoutSpacing(line.slice(index + written.length).replace(/^\s*str\s*=/, '')))
    .filter((value) => /^\$?(\w+)(?:$|[;,)}\]])/.exec(value)?.[1] !== name);
}

function variableIn(value: string): string | undefined {
  return WHOLE_LOOK_UP.exec(value)?.slice(1).find(Boolean);
}

function givesValue(line: string, variable: string): boolean {
  if (!line.includes(variable)) return false;
  const values = valuesOf(variable, line.replace(OTHER_ASSIGNERS, '='));
  return values.some((value) => !NO_VALUE.test(value) && !variableIn(value));
}

function mayHoldSecret(line: string): boolean {
  return line.includes(MASK) || (line.match(/[\w+/-]+/g) ?? []).some(looksGenerated);
}
