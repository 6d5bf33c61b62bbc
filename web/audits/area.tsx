import { type ReactNode, useState } from 'react';
import type { AuditRow } from '../../src/app/console/audits';
import { type Failure, LIST_MS, send, useApi } from '../api';
import { visible, when } from '../format';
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

/** Why a part of the review that was typed would go unused. */
function conflictIn({ model, baseUrl, cost, goal }: Record<string, string>): Failure | undefined {
  if (model?.trim()) {
    const fix = 'Choose a full audit, or clear the model.';
    return goal === 'map' ? { message: `A map uses no model, and ${model} is named.`, fix } : undefined;
  }
  if (!baseUrl && !cost) return undefined;
  return { message: 'The review has a base URL or a cost, but no model.', fix: 'Name a model, or clear them.' };
}

async function start(typed: Record<string, string>): Promise<void> {
  const conflict = conflictIn(typed);
  if (conflict) throw conflict;
  const { cost, ...fields } = typed;
  const order = {
    ...Object.fromEntries(Object.entries(fields).filter(([, value]) => value.trim() !== '')),
    budget: cost ? { cost: Number(cost) } : undefined,
  };
  navigate(`/audits/${(await send<{ id: string }>('POST', '/audits', order)).id}`);
}

function StartForm(): ReactNode {
  const [fields, setFields] = useState<Record<string, string>>({});
  const model = visible(fields.model?.trim() ?? '');
  const summary = model
    ? `${model} will review what the engine leaves open, and is sent parts of the code`
    : 'Have a model review what the engine leaves open';
  return (
    <Form action={model ? `Start with ${model}` : 'Start'} onFields={setFields} draft="audit" run={start}>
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
      <Fold summary={summary}>
        <Field label="Model" placeholder="PROVIDER/NAME. Parts of the code are sent to it." name="model" />
        <Field label="Base URL" placeholder="Base URL (optional)" name="baseUrl" />
        <Field label="Most US dollars" name="cost" type="number" min="0" step="any" className="" />
      </Fold>
    </Form>
  );
}

function AuditList(): ReactNode {
  const audits = useApi<AuditRow[]>('/audits', LIST_MS);
  return (
    <>
      <Heading title="Audits" detail="Where untrusted input can do harm, and the path that it takes" />
      <Panel className="padded">
        <StartForm />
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
