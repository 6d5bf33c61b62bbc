import { type ReactNode, useEffect, useRef } from 'react';
import type { SourceExcerpt } from '../../src/app/console/audits';
import { useApi } from '../api';
import { visible } from '../format';
import { address } from '../router';
import { Problem } from '../ui/page';
import { highlight } from './highlight';

interface SourceProps {
  id: string;
  file: string;
  line: number;
  note?: string;
  /** What the audit saw on the line. */
  quote?: string;
  /** The step number of each line that is on the path. */
  steps?: Map<number, number>;
}

/** The file as it is now. Where that is no longer what the audit quoted, it says so and shows the quote. */
export function Source({ id, file, line, note, quote, steps }: SourceProps): ReactNode {
  const { data, error } = useApi<SourceExcerpt>(address(`/audits/${id}/source`, { file, line }));
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const current = data && scroller.current?.querySelector<HTMLElement>('.current');
    if (current) scroller.current?.scrollTo({ top: current.offsetTop - scroller.current.clientHeight / 2.5 });
  }, [data]);
  const holds = quote === undefined || data?.lines[line - data.firstLine]?.trim().startsWith(quote);
  return (
    <>
      <Problem error={error} />
      {(data || error) && !holds && (
        <p className="notice warn">
          The file has changed since the audit, which saw: <code>{visible(quote ?? '')}</code>
        </p>
      )}
      <div className="source" ref={scroller}>
        {data?.lines.map((text, offset) => {
          const number = data.firstLine + offset;
          return (
            <div key={number} className={number === line ? 'current' : steps?.has(number) ? 'on-path' : undefined}>
              <span className="gutter">
                {steps?.has(number) && <b className="step">{steps.get(number)}</b>}
                {number}
              </span>
              <code>{highlight(visible(text), file)}</code>
              {number === line && note && holds && <em>{visible(note)}</em>}
            </div>
          );
        })}
      </div>
    </>
  );
}
