import type { ReactNode } from 'react';
import type { AuditRow } from '../../src/app/console/audits';
import { LIST_MS, send, useApi } from '../api';
import { when } from '../format';
import { navigate, usePlace } from '../router';
import { Field, Fold, Form, Options } from '../ui/controls';
import { Badge, Bar } from '../ui/marks';
import { Empty, Heading, Loaded, Panel } from '../ui/page';
import { Table } from '../ui/table';
import { Audit } from './audit';

export function AuditsArea(): ReactNode {
  const [, id] = usePlace().segments;
  return id ? <Audit id={id} /> : <AuditList />;
}

/** Commas and spaces separate patterns. One that holds either is written in quotes. */
function patternsIn(text: string): string[] {
  return Array.from(
    text.matchAll(/"([^"]+)"|'([^']+)'|[^\s,，;]+/g),
    ([bare, double, single]) => double ?? single ?? bare,
  );
}

async function start({ exclude = '', cost, ...fields }: Record<string, string>): Promise<void> {
  const order = {
    ...Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== '')),
    exclude: patternsIn(exclude),
    budget: cost ? { cost: Number(cost) } : undefined,
  };
  navigate(`/audits/${(await send<{ id: string }>('POST', '/audits', order)).id}`);
}

function AuditList(): ReactNode {
  const audits = useApi<AuditRow[]>('/audits', LIST_MS);
  return (
    <>
      <Heading title="Audits" detail="Where untrusted input can do harm, and the path that it takes" />
      <Panel className="padded">
        <Form action="Start" draft="audit" run={start}>
          <Field label="Folder to audit" name="path" required />
          <Field label="Patterns to exclude" placeholder="Exclude, such as lib, data" name="exclude" className="" />
          <select name="threatModel" aria-label="Threat model">
            <option value="">default threat model</option>
            <Options values={['application', 'library']} />
          </select>
          <select name="goal" aria-label="Goal">
            <option value="audit">full audit</option>
            <option value="map">map only</option>
          </select>
          <Fold summary="Have a model review what the engine leaves open">
            <Field label="Model" placeholder="PROVIDER/NAME. Parts of the code are sent to it." name="model" />
            <Field label="Base URL" placeholder="Base URL (optional)" name="baseUrl" />
            <Field label="Most US dollars" name="cost" type="number" min="0" step="any" className="" />
          </Fold>
        </Form>
      </Panel>
      <Loaded from={audits}>
        {(rows) => (
          <Panel className="fill">
            <Table
              label="Audits"
              rows={rows}
              to={({ id }) => `/audits/${id}`}
              empty={<Empty title="No audits yet. Start one above, or run:" command="probative audit PATH" />}
              columns={[
                { name: 'Project', width: 170, cell: ({ title }) => title },
                { name: 'Folder', share: 1.5, className: 'mono muted', cell: ({ meta }) => meta.root },
                { name: 'State', width: 140, cell: (run) => <Badge value={run.state} /> },
                {
                  name: 'Findings',
                  width: 80,
                  className: 'number',
                  cell: ({ counts, meta, state }) =>
                    meta.goal === 'map' || state === 'nothing_to_analyse' ? '' : counts?.findings,
                },
                {
                  name: 'Sinks by verdict',
                  width: 130,
                  cell: ({ counts }) =>
                    counts && (
                      <Bar
                        parts={[
                          ['bad', counts.reached],
                          ['warn', counts.undecided],
                          ['good', counts.cleared],
                        ]}
                      />
                    ),
                },
                { name: 'Started', width: 164, minor: true, cell: ({ startedAt }) => when(startedAt) },
              ]}
            />
          </Panel>
        )}
      </Loaded>
    </>
  );
}
