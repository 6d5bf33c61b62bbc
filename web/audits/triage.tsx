import type { ReactNode } from 'react';
import type { Decision } from '../../src/app/console/triage';
import type { Finding, SuppressedFinding } from '../../src/audit/finding';
import { send } from '../api';
import { visible, words } from '../format';
import { address } from '../router';
import { useBasis } from '../ui/basis';
import { Action, Field, Form, Options } from '../ui/controls';
import { Badge } from '../ui/marks';
import { Panel } from '../ui/page';

export type Listed = Finding & Partial<Pick<SuppressedFinding, 'suppression'>>;

interface TriageProps {
  id: string;
  finding: Listed;
  decision?: Decision;
  onChange(): void;
  /** Takes over a decision on its way to the store, since this form may be gone before the reply. */
  follow(saving: Promise<void>): Promise<void>;
}

/** The form is always there and always the same, so that saving puts no other button under the pointer. */
export function Triage({ id, finding, decision, onChange, follow }: TriageProps): ReactNode {
  const path = `/audits/${id}/triage/${finding.id}`;
  const { suppression } = finding;
  const stored = {
    status: decision?.entry.status ?? suppression?.status ?? 'false_positive',
    reason: decision?.entry.reason ?? suppression?.reason ?? '',
  };
  const basis = useBasis(path, stored, decision?.revision ?? null, onChange);
  const isOwn = decision !== undefined && !decision.isWithdrawn;
  const save = (fields: Record<string, string>): Promise<void> =>
    follow(basis.save((basedOn) => send('PUT', path, { ...fields, basedOn })));
  const reopen = (): Promise<unknown> =>
    send('DELETE', address(path, { basedOn: decision?.revision })).finally(onChange);
  return (
    <Panel className="padded triage">
      {suppression?.kind !== 'inline' && (
        <Form action={suppression && isOwn ? 'Save' : 'Triage'} run={save} draft={basis.keep}>
          <select name="status" aria-label="Decision" value={basis.fields.status}>
            <Options values={['false_positive', 'accepted_risk']} />
          </select>
          <Field
            label="Reason"
            placeholder="The reason, which later audits keep. Key: t"
            name="reason"
            data-key="t"
            value={basis.fields.reason}
            required
          />
        </Form>
      )}
      {suppression && (
        <div className="row">
          {isOwn && suppression.kind === 'triage' && (
            <Action key={decision.revision} run={reopen}>
              Reopen
            </Action>
          )}
          <Badge value={suppression.status ?? 'set_aside'} />
          <span className="grow">
            {visible(suppression.reason)}{' '}
            {suppression.kind === 'inline' && (
              <span className="muted">A comment in the code says so. Change it there.</span>
            )}
            {suppression.kind === 'triage' && !isOwn && (
              <span className="muted">A triage file says so. Reopen it there.</span>
            )}
          </span>
        </div>
      )}
      {!suppression && decision?.isWithdrawn && (
        <p className="muted">Reopened on this machine. If a triage file has it too, export that again for CI.</p>
      )}
      {!suppression && isOwn && (
        <p className="muted">
          This audit did not obey the earlier decision ({words(decision.entry.status)}), because{' '}
          {finding.outgrown_suppression ? 'the finding has a new path' : 'it was told to obey none'}.
        </p>
      )}
    </Panel>
  );
}
