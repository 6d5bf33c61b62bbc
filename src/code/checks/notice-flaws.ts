import type { Notice } from '../notice.js';
import type { Flaw, Hop } from '../results.js';
import type { Categories } from '../rules/rule-set.js';

/** `lead` is evidence that comes before the notice's own line. */
export function flawOfNotice(file: string, notice: Notice, categories: Categories, lead: readonly Hop[] = []): Flaw {
  const { rule, title, cwe, severity, confidence = 'high', message, fix } = categories.get(notice.category);
  const { line, note, also = [] } = notice;
  const repeats = also.map((other): Hop => ({ file, line: other, note: 'the same again' }));
  return {
    rule,
    title,
    cwe: notice.cwe ?? cwe,
    severity: notice.severity ?? severity,
    ...(notice.severity && notice.severity !== severity && { ruleSeverity: severity }),
    confidence: notice.confidence ?? confidence,
    file,
    line,
    message: `${message} Here, ${note}.`,
    fix: notice.advice ? `${fix} ${notice.advice}` : fix,
    path: [...lead, ...repeats, { file, line, note }],
    ...(also.length > 0 && { ways: [{}, ...also.map((other) => ({ repeat: { file, line: other } }))] }),
  };
}
