import { createContext, type ReactNode, useContext, useEffect, useRef } from 'react';
import type { SourceExcerpt } from '../../src/app/console/source';
import { useApi } from '../api';
import { visible } from '../format';
import { address } from '../router';
import { Problem } from '../ui/page';

/** Of the report in view. A new report may be of other code. */
export const Revision = createContext<string | undefined>(undefined);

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

/** The file as it is now. A line is marked only where it is shown to be the one that the audit meant. */
export function Source({ id, file, line, note, quote, steps: path }: SourceProps): ReactNode {
  const revision = useContext(Revision);
  const { data, error } = useApi<SourceExcerpt>(address(`/audits/${id}/source`, { file, line }), undefined, {
    revision,
  });
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const { current: box } = scroller;
    const asked = data && box?.querySelector<HTMLElement>('.asked');
    if (!box || !asked) return;
    const observer = new ResizeObserver(() => box.scrollTo({ top: asked.offsetTop - box.clientHeight / 2.5 }));
    observer.observe(box);
    return () => observer.disconnect();
  }, [data]);
  const steps = data?.hasChanged ? undefined : path;
  const marked = data?.holds ? line : undefined;
  return (
    <>
      <Problem error={error} />
      {(data ? !data.holds : error?.code === 'path_not_found') && (
        <p className="notice warn">
          The file has changed since the audit, so line {line} may now be another.{' '}
          {quote && (
            <>
              The audit saw: <code>{visible(quote)}</code>
            </>
          )}
        </p>
      )}
      <div className="source" ref={scroller}>
        {data?.pieces.map((pieces, offset) => {
          const number = data.firstLine + offset;
          return (
            <div
              key={number}
              className={`${number === line ? 'asked' : ''} ${number === marked ? 'current' : steps?.has(number) ? 'on-path' : ''}`}
            >
              <span className="gutter">
                {steps?.has(number) && <b className="step">{steps.get(number)}</b>}
                {number}
              </span>
              <code>
                {[...pieces.entries()].map(([place, [text, kind]]) =>
                  kind ? (
                    <span key={place} data-token={kind}>
                      {visible(text)}
                    </span>
                  ) : (
                    visible(text)
                  ),
                )}
              </code>
              {number === marked && note && <em>{visible(note)}</em>}
            </div>
          );
        })}
      </div>
    </>
  );
}
