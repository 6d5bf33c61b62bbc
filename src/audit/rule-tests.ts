import type { Audit } from './audit.js';
import { comparePlaces } from './finding.js';
import { markedComments } from './policy/comments.js';

export interface Expectation {
  file: string;
  line: number;
  /** A rule's name, or `safe`. Absent for a finding on a line with no mark. */
  expected?: string;
  reported: string[];
  passed: boolean;
  /** The verdicts on the line, which say why a test failed. */
  sinks: string[];
}

const SAFE = 'safe';
const MARK = /expect:/i;

/** Compares findings with `expect: RULE` and `expect: safe` comments. An unmarked finding of a tested rule fails too. */
export function checkExpectations({ report, snapshot }: Audit): Expectation[] {
  const at = (file: string, line: number) => {
    const isHere = (item: { file: string; line: number }): boolean => item.file === file && item.line === line;
    return {
      file,
      line,
      reported: report.findings.filter(isHere).map(({ rule }) => rule),
      sinks: report.sinks
        .filter(isHere)
        .map(({ category, verdict, reason }) => `${category} sink ${verdict}: ${reason}`),
    };
  };

  const marked = snapshot.files.flatMap(({ path }) =>
    markedComments(snapshot.lines(path) ?? [], MARK).flatMap(({ target, text }) => {
      const names = /^[\w.:/-]+(\s*,\s*[\w.:/-]+)*/.exec(text.trim().toLowerCase())?.[0].split(/\s*,\s*/) ?? [];
      return names.map((expected): Expectation => {
        const found = at(path, target);
        const passed =
          expected === SAFE
            ? found.reported.length === 0
            : found.reported.some((rule) => rule.toLowerCase() === expected);
        return { ...found, expected, passed };
      });
    }),
  );
  const tested = new Set(marked.map(({ expected }) => expected));
  const unmarked = report.findings
    .filter((finding) => tested.has(finding.rule) && !marked.some((mark) => comparePlaces(mark, finding) === 0))
    .map(({ file, line }): Expectation => ({ ...at(file, line), passed: false }));
  return [...marked, ...unmarked].sort(comparePlaces);
}
