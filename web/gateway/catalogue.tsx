import type { ReactNode } from 'react';
import type { ListedTool, searchGatewayRun } from '../../src/app/gateway-runs';
import { LIST_MS, useApi } from '../api';
import { count, json, sum, visible } from '../format';
import { address, usePlace } from '../router';
import { Browser } from '../ui/browser';
import { Choice, Filter, verbatim } from '../ui/controls';
import { Badge } from '../ui/marks';
import { Facts, Loaded, Panel, Problem } from '../ui/page';
import { Text } from '../ui/text';

function standingOf({ state, permission, mayAsk }: ListedTool): string {
  if (state !== 'usable') return state;
  if (permission === 'ask') return 'asks_first';
  return mayAsk ? 'may_ask' : state;
}

function permissionOf({ state, permission, mayAsk }: ListedTool): string {
  if (state === 'denied') return 'deny';
  if (permission) return permission;
  return mayAsk
    ? 'No rule. Until you allow it, you are asked. If the client cannot ask, it runs unless it is marked destructive.'
    : 'No rule. It is marked read-only, and runs unasked.';
}

export function Catalogue({ id }: { id: string }): ReactNode {
  const { query } = usePlace();
  const catalogue = useApi<ListedTool[]>(`/gateway/${id}/catalogue`, LIST_MS);
  const tools = catalogue.data ?? [];
  const words = query.q?.trim() || undefined;
  const search = useApi<Awaited<ReturnType<typeof searchGatewayRun>>>(
    words && address(`/gateway/${id}/search`, { query: words }),
    undefined,
    { revision: JSON.stringify(tools) },
  );
  const scores = new Map(search.data?.hits.map(({ name, score }) => [name, score]));
  const scoreOf = (tool: ListedTool): number | undefined => scores.get(tool.definition.name);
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
      <Problem error={search.error} />
      <Loaded from={catalogue}>
        {() => (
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
                cell: (tool) => <Badge value={standingOf(tool)} />,
              },
              { name: 'Tokens', width: 70, className: 'number', cell: ({ tokens }) => tokens },
              ...(words
                ? [
                    {
                      name: 'Score',
                      width: 70,
                      className: 'number',
                      cell: (tool: ListedTool) => scoreOf(tool)?.toFixed(3),
                    },
                  ]
                : []),
            ]}
          >
            {(chosen) => (
              <Panel className="fill padded" title={chosen.definition.name}>
                {chosen.reviewWith && (
                  <p className="notice warn">
                    Its server changed this definition, so calls are held. Review it with{' '}
                    <code>{visible(chosen.reviewWith)}</code>, and then run that with <code>accept</code> for{' '}
                    <code>changes</code>.
                  </p>
                )}
                <Facts
                  facts={{
                    Server: chosen.domain,
                    Permission: permissionOf(chosen),
                    'Cost to list': `${count(chosen.tokens)} tokens`,
                  }}
                />
                <Text text={chosen.definition.description ?? ''} />
                <Text text={json({ ...chosen.definition, name: undefined, description: undefined })} />
              </Panel>
            )}
          </Browser>
        )}
      </Loaded>
    </>
  );
}
