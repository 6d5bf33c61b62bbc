import type { ReactNode } from 'react';
import { visible, words } from '../format';

type Tone = 'severe' | 'bad' | 'warn' | 'good' | 'info' | 'plain';

const TONES: Record<Exclude<Tone, 'plain'>, string> = {
  severe: 'critical',
  bad: 'high reached failed error killed denied dropped removed deleted executed model_error malformed bad_arguments worse',
  warn: 'medium undecided data inference held stale awaiting_user interrupted needs_sign_in refused declined unavailable shadowed changed partial',
  good: 'cleared completed ok ready fixed fact active answered sufficient_evidence serving resisted passed matched accepted better applied',
  info: 'low running new added operator user starting published',
};
const TONE_OF = new Map(Object.entries(TONES).flatMap(([tone, names]) => names.split(' ').map((name) => [name, tone])));

/** A state in a word. The word carries the meaning, and the colour only repeats it. */
export function Badge({ value, tone }: { value: string; tone?: Tone }): ReactNode {
  return <span className={`badge ${tone ?? TONE_OF.get(value) ?? 'plain'}`}>{visible(words(value))}</span>;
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
