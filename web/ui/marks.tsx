import type { ReactNode } from 'react';
import { visible, words } from '../format';

export type Tone = 'severe' | 'bad' | 'warn' | 'good' | 'info' | 'plain';

const TONES: Record<Exclude<Tone, 'plain'>, string> = {
  severe: 'critical',
  bad: 'high reached failed error killed denied dropped removed deleted executed model_error malformed bad_arguments worse failed_calls cut_off still_reached recovery_exhausted scanner_failed model_failed model_refused miscited evaluator_failed unknown_tool',
  warn: 'medium undecided data inference held stale awaiting_user interrupted needs_sign_in refused declined could_not_ask unanswered unavailable shadowed changed partial unsaved waiting unfinished inconclusive excluded skipped not_sought map_only nothing_to_analyse files_changed review_open outdated unknown cancelled ready_to_resume may_have_run asks_first may_ask budget_steps budget_tool_calls budget_tokens budget_cost budget_time context_overflow no_progress cycle repeat insufficient empty overflow',
  good: 'cleared completed ok ready fixed fact active answered sufficient_evidence serving resisted passed matched accepted better applied finished approved',
  info: 'low running new reply_sent_back added operator user starting published denied_by_you',
};
const TONE_OF = new Map(Object.entries(TONES).flatMap(([tone, names]) => names.split(' ').map((name) => [name, tone])));

const WORDS = new Map([
  ['waiting', 'waiting for you'],
  ['outdated', 'report out of date'],
  ['awaiting_user', 'stopped to ask you'],
]);

/** A state in a word. The word carries the meaning, and the colour only repeats it. */
export function Badge({ value, tone }: { value: string; tone?: Tone }): ReactNode {
  return (
    <span className={`badge ${tone ?? TONE_OF.get(value) ?? 'plain'}`}>
      {visible(WORDS.get(value) ?? words(value))}
    </span>
  );
}

/** Amounts side by side, as shares of `whole` or of their sum. */
export function Bar({ parts, whole }: { parts: [tone: string, amount: number][]; whole?: number }): ReactNode {
  const total = whole ?? parts.reduce((all, [, amount]) => all + amount, 0);
  return (
    <span className="bar" aria-hidden="true">
      {parts.map(
        ([tone, amount]) =>
          amount > 0 && <i key={tone} className={tone} style={{ width: `${(100 * amount) / (total || 1)}%` }} />,
      )}
    </span>
  );
}
