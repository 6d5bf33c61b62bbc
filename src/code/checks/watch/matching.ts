// A constant pattern that can backtrack without end, at the place where text is matched against it.
import { patternOf } from '../../flow/builtins/patterns.js';
import { type Call, operandsOf } from '../../flow/calls/call.js';
import type { Machine } from '../../flow/state/machine.js';
import { isInput, TRAIT } from '../../flow/values/marks.js';
import { textOf } from '../../flow/values/values.js';
import { dottedName } from '../../ir/walk.js';
import { backtrackingOf } from '../backtracking.js';
import { report } from './report.js';

const MATCHES =
  /^(?:match(?:es|er|All|\?)?|fullmatch|search|find(?:all|iter)|subn|g?sub!?|scan|split|test|exec|replace(?:All|First)?|preg_\w+|IsMatch|Match(?:es)?|Replace)$/;
/** These take a pattern as plain text. Elsewhere, text is looked for as it stands. */
const TAKES_TEXT = /(?:^|\.)(?:re|regex|Regex|Pattern)\.|^preg_|(?:^|\.)(?:match|matches|replaceFirst)$/;

export function mayMatch(name: string): boolean {
  return MATCHES.test(name);
}

export function watchMatch(machine: Machine, call: Call): void {
  if (machine.frame.file.language.semantics.linearPatterns) return;
  const operands = operandsOf(call);
  const takesText = call.syntax !== undefined && TAKES_TEXT.test(dottedName(call.syntax.callee));
  const sources = operands.map((value) => patternOf(value) ?? (takesText ? textOf(value) : undefined));
  const position = sources.findIndex((source) => source !== undefined && backtrackingOf(source));
  const source = sources[position];
  if (source === undefined) return;
  const marks = operands
    .flatMap((value, index) => (index === position ? [] : value.marks))
    .filter(({ traits }) => !(traits & TRAIT.number));
  const input = marks.find(isInput);
  if (!input && !marks.some(({ traits }) => traits & TRAIT.parameter)) return;
  if (backtrackingOf(source) === 'too_large') {
    machine.recorder.bound(call, 'a regular expression is too large to be checked for backtracking');
    return;
  }
  const isLatent = backtrackingOf(source) === 'latent' && !/^(?:fullmatch|matches)$/.test(call.name);
  // A latent pattern is slow only where it must match the whole text. A Java matcher may yet be asked for that.
  if (isLatent && call.name !== 'matcher') return;
  const note = isLatent
    ? `matched against ${source}, which turns exponential if it must match the whole text`
    : `matched against ${source}`;
  report(machine, 'slow_pattern', note, input, { confidence: input && !isLatent ? 'high' : 'low' });
}
