import type { ReactNode } from 'react';
import type { viewContext, viewResult } from '../../src/app/agent/view';
import { useApi } from '../api';
import { count, json, sum, visible } from '../format';
import { Link, usePlace } from '../router';
import { Entries } from '../ui/entries';
import { Badge } from '../ui/marks';
import { Empty, Loaded, Panel } from '../ui/page';
import { Text } from '../ui/text';
import type { Step } from './steps';

type Sent = ReturnType<typeof viewContext>;

function textOf(item: Sent['items'][number]): string {
  if (item.kind === 'result') return `${item.note}\n${item.text}`;
  if (item.kind !== 'plan') return item.text;
  const calls = item.calls.map(({ name, input }) => `${name} ${json(input, 0)}`);
  return [...item.reasoning.map(({ text }) => text), item.text, ...calls].filter(Boolean).join('\n');
}

/** What the model was sent when it made the step's plan. */
export function Context({ id, step }: { id: string; step: Step }): ReactNode {
  const { amended } = usePlace();
  const request = step.events.findLast((event) => event.type === 'request' && event.data.purpose === 'plan');
  const context = useApi<Sent>(request && `/agents/${id}/context/${request.seq}`);
  if (!request) return <Empty title="This step has sent no request." />;
  return (
    <Loaded from={context}>
      {({ items, tools, toolTokens }) => (
        <Panel
          className="fill"
          title={`Sent in step ${step.number}: about ${count(toolTokens + sum(items, ({ tokens }) => tokens))} tokens`}
        >
          <details className="entry">
            <summary>
              Tool schemas{' '}
              <span className="muted">
                {visible(tools.map(({ name }) => name).join(', '))} · {count(toolTokens)} tokens
              </span>
            </summary>
            <Text text={json(tools)} />
          </details>
          <Entries items={items}>
            {(item) => (
              <>
                <div className="row">
                  <Badge value={item.authority} />
                  <h3>{item.kind}</h3>
                  {item.kind === 'requirement' && item.superseded && <Badge value="superseded" />}
                  <span className="muted grow">from {visible(item.source)}</span>
                  {item.kind === 'result' && <Link to={amended({ result: item.event })}>{item.event} in full</Link>}
                  <span className="muted">{count(item.tokens)} tokens</span>
                </div>
                <Text text={textOf(item)} />
              </>
            )}
          </Entries>
        </Panel>
      )}
    </Loaded>
  );
}

interface ResultProps {
  id: string;
  handle: string;
  quote?: string;
}

export function ResultText({ id, handle, quote }: ResultProps): ReactNode {
  const result = useApi<ReturnType<typeof viewResult>>(`/agents/${id}/results/${encodeURIComponent(handle)}`);
  return <Loaded from={result}>{({ text }) => <Text text={text} quote={quote} />}</Loaded>;
}

export function RawResult(props: ResultProps): ReactNode {
  return (
    <Panel className="fill padded" title={`Result ${props.handle}, as the tool returned it`}>
      <ResultText {...props} />
    </Panel>
  );
}
