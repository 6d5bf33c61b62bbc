import { type ReactNode, useMemo } from 'react';
import type { WordedRequest } from '../../src/app/console/traffic';
import type { RequestDetail } from '../../src/app/tap-report';
import { useApi } from '../api';
import { count, counted, matches, sum, visible, words } from '../format';
import { address, Link, usePlace } from '../router';
import { Browser } from '../ui/browser';
import { Choice, Filter } from '../ui/controls';
import { Badge, Bar } from '../ui/marks';
import { Loaded, Panel, Problem } from '../ui/page';
import { locate, Text } from '../ui/text';
import { PARTS, Parts } from './parts';

/** As a diagnosis quotes it: a call's arguments follow its name. */
const textOf = ({ type, name, text }: RequestDetail['input'][number]): string =>
  name && type !== 'tool_result' ? `${name} ${text}` : text;

export function Request({ id, request, last }: { id: string; request: WordedRequest; last: number }): ReactNode {
  const { number } = request;
  const { query } = usePlace();
  const detail = useApi<RequestDetail>(`/traffic/${id}/requests/${number}`, undefined, {
    revision: JSON.stringify(request),
  });
  const neighbour = (other: number): string => address(`/traffic/${id}/requests/${other}`, { change: query.change });
  const difference = ({ previous, input, removed }: RequestDetail): string => {
    if (!previous) return 'The first of its conversation.';
    const added = input.filter((block) => block.new || block.returned);
    return `Against request ${previous}: ${counted(added.length, 'block')} added (${counted(
      sum(added, ({ tokens }) => tokens),
      'token',
    )}), ${count(removed.length)} removed.`;
  };
  const facts = [request.model ?? request.url, counted(request.messages ?? 0, 'message'), request.cost_text].join(
    ' · ',
  );
  const asModelRequest = `${facts}. ${detail.data ? difference(detail.data) : ''}`;
  return (
    <>
      <div className="row">
        <h2>Request {number}</h2>
        <span className="muted grow">
          {visible(request.kind === 'model' ? asModelRequest : `${request.outcome_text}. It is not a model request.`)}
        </span>
        <Link data-repeats to={neighbour(Math.max(1, number - 1))} aria-disabled={number === 1}>
          Previous
        </Link>
        <Link data-repeats to={neighbour(Math.min(last, number + 1))} aria-disabled={number === last}>
          Next
        </Link>
      </div>
      <Problem error={request.trouble ? { message: request.trouble } : undefined} />
      <Bar parts={Object.entries(request.estimated.parts).map(([part, tokens]) => [`part-${part}`, tokens])} />
      <Parts estimated={request.estimated} />
      <Loaded from={detail}>{(data) => <Blocks detail={data} />}</Loaded>
    </>
  );
}

const DIFFERENCE = ['new', 'reply_sent_back', 'removed'];

function Blocks({ detail }: { detail: RequestDetail }): ReactNode {
  const { query } = usePlace();
  const all = useMemo(
    () => [
      ...detail.input.map((block, place) => ({
        ...block,
        key: `input-${place}`,
        change: block.new ? 'new' : block.returned ? 'reply_sent_back' : 'resent',
      })),
      ...detail.removed.map((block, place) => ({ ...block, key: `removed-${place}`, change: 'removed' })),
      ...detail.output.map((block, place) => ({ ...block, key: `output-${place}`, change: 'reply' })),
    ],
    [detail],
  );
  const fits = (change: string): boolean =>
    !query.change || change === query.change || (query.change === 'difference' && DIFFERENCE.includes(change));
  const rows = all.filter(({ change, text, name = '' }) => fits(change) && matches(query.q, text, name));
  return (
    <Browser
      label="Blocks"
      name="block"
      all={all}
      rows={rows}
      keyOf={({ key }) => key}
      usual={query.quote ? all.findLast((block) => locate(textOf(block), query.quote)) : undefined}
      clears={['quote']}
      filters={
        <>
          <Filter label="Search the text" />
          <Choice name="change" none="every block" values={['difference', ...DIFFERENCE, 'resent', 'reply']} />
        </>
      }
      columns={[
        { name: 'Change', width: 124, cell: ({ change }) => <Badge value={change} /> },
        { name: 'Role', width: 84, cell: ({ role }) => role },
        {
          name: 'Part',
          width: 150,
          minor: true,
          cell: ({ part, type }) =>
            part ? (
              <span className="legend">
                <i className={`part-${part}`} /> {PARTS[part]}
              </span>
            ) : (
              words(type)
            ),
        },
        { name: 'Text', className: 'clamp', cell: textOf },
        { name: 'Tokens', width: 76, className: 'number', cell: ({ tokens }) => tokens },
      ]}
    >
      {(chosen) => (
        <Panel
          className="fill padded"
          title={[chosen.role, words(chosen.type), chosen.name].filter(Boolean).join(' · ')}
        >
          <Text text={textOf(chosen)} quote={query.quote ?? query.q} />
        </Panel>
      )}
    </Browser>
  );
}
