import { pathInside, readInside, splitLines } from '../code/files/reading.js';
import { maskSource } from '../code/secrets/mask.js';
import { ProbativeError } from '../core/errors.js';
import { redactText } from '../core/redact.js';
import { countAbove, linesQuotedAs, quoteHolds } from './quotes.js';
import type { SavedFinding } from './report/saved.js';

export interface BrokenQuote {
  finding_id: string;
  rule: string;
  file: string;
  line: number;
  quote: string;
  problem: 'moved' | 'changed' | 'no_file';
  /** Where a moved line is now. */
  now_at?: number;
  detail: string;
}

export interface Recheck {
  findings: number;
  findings_holding: number;
  quotes: number;
  broken: BrokenQuote[];
}

/** Checks a saved report's quotes against the files as they are now. The report is foreign: it reads only under the root. */
export function recheck(findings: readonly SavedFinding[], root: string): Recheck {
  const files = new Map<string, string[] | string>();
  const linesOrFault = (file: string): string[] | string => {
    try {
      return splitLines(maskSource(pathInside(root, file), readInside(root, file)));
    } catch (error) {
      if (!(error instanceof ProbativeError)) throw error;
      return error.message;
    }
  };

  const broken: BrokenQuote[] = [];
  let holding = 0;
  let quotes = 0;
  for (const { id, rule, evidence, disputed } of findings) {
    const before = broken.length;
    for (const { file, line, quote } of disputed?.guard ? [...evidence, disputed.guard] : evidence) {
      quotes++;
      const lines = files.get(file) ?? linesOrFault(file);
      files.set(file, lines);
      const base = { finding_id: id, rule, file, line, quote: redactText(quote) };
      if (typeof lines === 'string') broken.push({ ...base, problem: 'no_file', detail: lines });
      else if (line > lines.length || !quoteHolds(quote, lines[line - 1] ?? ''))
        broken.push({ ...base, ...fate(lines, line, quote) });
    }
    if (broken.length === before) holding++;
  }
  return { findings: findings.length, findings_holding: holding, quotes, broken };
}

function fate(
  lines: readonly string[],
  line: number,
  quote: string,
): Pick<BrokenQuote, 'problem' | 'now_at' | 'detail'> {
  const twins = linesQuotedAs(quote, lines);
  const above = countAbove(twins, line);
  const neighbours = twins.slice(Math.max(0, above - 1), above + 1);
  const [nearest] = neighbours.sort((left, right) => Math.abs(left - line) - Math.abs(right - line));
  if (nearest === undefined) return { problem: 'changed', detail: 'The file no longer has this line.' };
  return { problem: 'moved', now_at: nearest, detail: `This text is now on line ${nearest}.` };
}
