import type { KeyboardEvent, ReactNode } from 'react';
import type { Finding } from '../../src/audit/finding';
import { placeOf, visible } from '../format';
import { Link, navigate, usePlace } from '../router';
import { Panel } from '../ui/page';
import { Breakable } from '../ui/text';
import { Source } from './source';

/** The path's steps and, after them, the guard for which a model doubts it. */
function stepsOf({ evidence, disputed }: Finding): Finding['evidence'] {
  const hops = evidence.map((hop) =>
    hop.unresolved ? { ...hop, note: `${hop.note} (through a call that could not be resolved)` } : hop,
  );
  const doubted = disputed?.guard ?? hops.at(-1);
  return disputed && doubted ? [...hops, { ...doubted, note: `disputed by a model: ${disputed.reason}` }] : hops;
}

/** Only the list scrolls, so that the finding's summary stays where it is. */
function showStep(item: HTMLLIElement): () => void {
  const list = item.parentElement as HTMLElement;
  const observer = new ResizeObserver(() => {
    const [frame, box] = [list.getBoundingClientRect(), item.getBoundingClientRect()];
    list.scrollBy(0, Math.min(box.top - frame.top, Math.max(0, box.bottom - frame.bottom)));
  });
  observer.observe(list);
  return () => observer.disconnect();
}

export function Path({ id, finding }: { id: string; finding: Finding }): ReactNode {
  const { query, amended } = usePlace();
  const evidence = stepsOf(finding);
  // The URL's step belongs to the URL's finding, which a filter may have hidden.
  const isOwn = (query.finding ?? finding.id) === finding.id;
  const step = isOwn && evidence[Number(query.step) - 1] ? Number(query.step) : finding.evidence.length;
  const hop = evidence[step - 1];
  if (!hop) return null;
  const numbered = evidence.map((entry, index) => ({ ...entry, number: index + 1 }));
  const steps = new Map(
    [...numbered.filter(({ file }) => file === hop.file), { ...hop, number: step }].map(({ line, number }) => [
      line,
      number,
    ]),
  );
  const go = (number: number): void => navigate(amended({ finding: finding.id, step: number }), true);
  const move = (event: KeyboardEvent<HTMLElement>): void => {
    const next = step + ({ ArrowDown: 1, ArrowUp: -1 }[event.key] ?? 0);
    if (next === step || !evidence[next - 1]) return;
    event.preventDefault();
    event.currentTarget.querySelectorAll('a')[next - 1]?.focus();
    go(next);
  };
  const tools = (
    <>
      <span className="muted">
        Step {step} of {evidence.length}
      </span>
      <button type="button" data-repeats disabled={step === 1} onClick={() => go(step - 1)}>
        Previous
      </button>
      <button type="button" data-repeats disabled={step === evidence.length} onClick={() => go(step + 1)}>
        Next
      </button>
    </>
  );
  return (
    <Panel
      className="fill tall"
      title={
        <span className="mono">
          <Breakable text={placeOf(hop)} />
        </span>
      }
      tools={tools}
    >
      <div className="path">
        <ol aria-label="Path" onKeyDown={move}>
          {numbered.map((entry) => (
            <li key={`${finding.id} ${entry.number}`} ref={entry.number === step ? showStep : undefined}>
              <Link
                to={amended({ finding: finding.id, step: entry.number })}
                aria-current={entry.number === step ? 'step' : undefined}
              >
                <b className="step">{entry.number}</b>
                <span>
                  {visible(entry.note)}
                  <small className="mono muted second">
                    <Breakable text={placeOf(entry)} />
                  </small>
                </span>
              </Link>
            </li>
          ))}
        </ol>
        <div className="column">
          <Source id={id} {...hop} steps={steps} />
        </div>
      </div>
    </Panel>
  );
}
