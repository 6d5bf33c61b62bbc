import type { ReactNode } from 'react';
import type { gatewayCatalogue, searchGatewayRun } from '../../src/app/gateway-runs';
import { LIST_MS, useApi } from '../api';
import { count, json, sum } from '../format';
import { address, usePlace } from '../router';
import { Browser } from '../ui/browser';
import { Choice, Filter, verbatim } from '../ui/controls';
import { Badge } from '../ui/marks';
import { Facts, Panel, Problem } from '../ui/page';
import { Text } from '../ui/text';

export function Catalogue({ id }: { id: string }): ReactNode {
  const { query } = usePlace();
  const { data, error } = useApi<ReturnType<typeof gatewayCatalogue>>(`/gateway/${id}/catalogue`, LIST_MS);
  const tools = data ?? [];
  const words = query.q?.trim() || undefined;
  const search = useApi<Awaited<ReturnType<typeof searchGatewayRun>>>(
    words && address(`/gateway/${id}/search`, { query: words }),
  );
  const scores = new Map(search.data?.hits.map(({ name, score }) => [name, score]));
  const scoreOf = (tool: (typeof tools)[number]): number | undefined => scores.get(tool.definition.name);
  const rows = tools
    .filter((tool) => (!words || scoreOf(tool) !== undefined) && (!query.server || tool.domain === query.server))
    .sort((left, right) => (scoreOf(right) ?? right.tokens) - (scoreOf(left) ?? left.tokens));
  const offered = rows.filter(({ state }) => state !== 'denied');
  const denied = rows.length - offered.length;
  const controls = (
    <>
      <Filter label="Search as a client would" />
      <Choice
        name="server"
        labelOf={verbatim}
        none="every server"
        values={[...new Set(tools.map(({ domain }) => domain))]}
      />
      <span className="muted" title={search.data?.note}>
        {search.data && `${search.data.mode} search: `}
        {count(sum(offered, ({ tokens }) => tokens))} tokens
        {denied > 0 && `, without the ${count(denied)} denied`}
      </span>
    </>
  );
  return (
    <>
      <Problem error={error ?? search.error} />
      {data && (
        <Browser
          label="Catalogue"
          name="tool"
          all={tools}
          rows={rows}
          keyOf={({ definition }) => definition.name}
          filters={controls}
          columns={[
            { name: 'Tool', className: 'mono', cell: ({ definition }) => definition.name },
            { name: 'Description', className: 'muted clamp', cell: ({ definition }) => definition.description },
            {
              name: 'State',
              width: 96,
              cell: ({ state, permission }) => (
                <Badge value={state === 'usable' && permission === 'ask' ? 'asks_first' : state} />
              ),
            },
            { name: 'Tokens', width: 70, className: 'number', cell: ({ tokens }) => tokens },
            ...(words
              ? [
                  {
                    name: 'Score',
                    width: 70,
                    className: 'number',
                    cell: (tool: (typeof tools)[number]) => scoreOf(tool)?.toFixed(3),
                  },
                ]
              : []),
          ]}
        >
          {(chosen) => (
            <Panel className="fill padded" title={chosen.definition.name}>
              <Facts
                facts={{
                  Server: chosen.domain,
                  Permission: chosen.state === 'denied' ? 'deny' : chosen.permission,
                  'Cost to list': `${count(chosen.tokens)} tokens`,
                }}
              />
              <Text text={chosen.definition.description ?? ''} />
              <Text text={json({ ...chosen.definition, name: undefined, description: undefined })} />
            </Panel>
          )}
        </Browser>
      )}
    </>
  );
}
