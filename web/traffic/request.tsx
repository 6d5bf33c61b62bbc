import { type ReactNode, useMemo } from 'react';
import type { RequestDetail } from '../../src/app/tap-report';
import { useApi } from '../api';
import { count, counted, dollars, matches, sum, visible, words } from '../format';
import { address, Link, usePlace } from '../router';
import { Choice, Filter } from '../ui/controls';
import { Badge, Bar } from '../ui/marks';
import { Loaded, Panel } from '../ui/page';
import { Table } from '../ui/table';
import { locate, Text } from '../ui/text';
import { PARTS } from './chart';

/** As a diagnosis quotes it: a call's arguments follow its name. */
const textOf = ({ type, name, text }: RequestDetail['input'][number]): string =>
  name && type !== 'tool_result' ? `${name} ${text}` : text;

export function Request({ id, number, last }: { id: string; number: number; last: number }): ReactNode {
  const { query } = usePlace();
  const detail = useApi<RequestDetail>(`/traffic/${id}/requests/${number}`);
  const neighbour = (other: number): string => address(`/traffic/${id}/requests/${other}`, { change: query.change });
  return (
    <Loaded from={detail}>
      {(data) => {
        const { request, previous, input, removed } = data;
        const fresh = input.filter((block) => block.new);
        const difference = `Against request ${previous}: ${counted(fresh.length, 'new block')} (${count(sum(fresh, ({ tokens }) => tokens))} tokens), ${count(removed.length)} removed.`;
        return (
          <>
            <div className="row">
              <h2>Request {number}</h2>
              <span className="muted grow">
                {visible(request.model ?? request.url)} · {counted(request.messages ?? 0, 'message')} ·{' '}
                {dollars(request.cost)}. {previous ? difference : 'The first of its conversation.'}
              </span>
              {number > 1 && <Link to={neighbour(number - 1)}>Previous</Link>}
              {number < last && <Link to={neighbour(number + 1)}>Next</Link>}
            </div>
            <Bar parts={Object.entries(request.estimated.parts).map(([part, tokens]) => [`part-${part}`, tokens])} />
            <Blocks detail={data} />
          </>
        );
      }}
    </Loaded>
  );
}

function Blocks({ detail }: { detail: RequestDetail }): ReactNode {
  const { query, amended } = usePlace();
  const all = useMemo(
    () => [
      ...detail.input.map((block, place) => ({
        ...block,
        key: `input-${place}`,
        change: block.new ? 'new' : 'resent',
      })),
      ...detail.removed.map((block, place) => ({ ...block, key: `removed-${place}`, change: 'removed' })),
      ...detail.output.map((block, place) => ({ ...block, key: `output-${place}`, change: 'reply' })),
    ],
    [detail],
  );
  const fits = (change: string): boolean =>
    !query.change || change === query.change || (query.change === 'difference' && ['new', 'removed'].includes(change));
  const rows = all.filter(({ change, text, name = '' }) => fits(change) && matches(query.q, text, name));
  const chosen =
    all.find(({ key }) => key === query.block) ??
    (query.quote ? all.findLast((block) => locate(textOf(block), query.quote)) : undefined) ??
    rows[0];
  const tools = (
    <>
      <Filter label="Search the text" />
      <Choice name="change" none="every block" values={['difference', 'new', 'removed', 'resent', 'reply']} />
    </>
  );
  return (
    <div className="split wide-left">
      <Panel className="fill" tools={tools}>
        <Table
          label="Blocks"
          rows={rows}
          to={({ key }) => amended({ block: key, quote: undefined })}
          isSelected={(block) => block === chosen}
          columns={[
            { name: 'Change', width: 90, cell: ({ change }) => <Badge value={change} /> },
            { name: 'Role', width: 84, cell: ({ role }) => role },
            {
              name: 'Part',
              width: 160,
              cell: ({ part, type }) =>
                part ? (
                  <span className="legend">
                    <i className={`part-${part}`} /> {PARTS[part]}
                  </span>
                ) : (
                  words(type)
                ),
            },
            { name: 'Text', cell: textOf },
            { name: 'Tokens', width: 76, className: 'number', cell: ({ tokens }) => tokens },
          ]}
        />
      </Panel>
      {chosen && (
        <Panel
          className="fill padded"
          title={[chosen.role, words(chosen.type), chosen.name].filter(Boolean).join(' · ')}
        >
          <Text key={chosen.key} text={textOf(chosen)} quote={query.quote ?? query.q} />
        </Panel>
      )}
    </div>
  );
}
