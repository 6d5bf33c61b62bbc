import type { KeyboardEvent, ReactNode } from 'react';
import type { Finding, SuppressedFinding } from '../../src/audit/finding';
import type { TriageEntry } from '../../src/audit/policy/triage';
import type { AuditReport } from '../../src/audit/report/report';
import { send, useApi } from '../api';
import { matches, placeOf, visible } from '../format';
import { Link, navigate, usePlace } from '../router';
import { Action, Choice, Field, Filter, Form, Options } from '../ui/controls';
import { Badge } from '../ui/marks';
import { Panel, Problem } from '../ui/page';
import { Table } from '../ui/table';
import { SEVERITIES } from './overview';
import { Source } from './source';

type Listed = Finding & Partial<Pick<SuppressedFinding, 'suppression'>>;

export function Findings({ id, report }: { id: string; report: AuditReport }): ReactNode {
  const { query, amended } = usePlace();
  const triage = useApi<TriageEntry[]>(`/audits/${id}/triage`);
  const decisions = new Map(triage.data?.map((entry) => [entry.id, entry]));
  const all: Listed[] = [...report.findings, ...report.suppressed];
  const isTriaged = (finding: Listed): boolean => decisions.has(finding.id) || Boolean(finding.suppression);
  const rows = all.filter(
    (finding) =>
      (!query.severity || finding.severity === query.severity) &&
      (!query.state || isTriaged(finding) === (query.state === 'triaged')) &&
      matches(query.q, finding.title, finding.rule, finding.file, `CWE-${finding.cwe}`),
  );
  const chosen = all.find((finding) => finding.id === query.finding) ?? rows[0];
  const none =
    report.run.stop_reason === 'map_only' ? 'A map looks for no findings.' : 'No findings in what was analysed.';
  const tools = (
    <>
      <Filter label="Filter findings" />
      <Choice name="severity" none="any severity" values={SEVERITIES} />
      <Choice name="state" none="any state" values={['open', 'triaged']} />
    </>
  );
  return (
    <div className="split narrow-left">
      <Panel className="fill" tools={tools}>
        <Table
          label="Findings"
          rows={rows}
          rowHeight={48}
          empty={all.length > 0 ? 'No finding fits these filters.' : none}
          to={(finding) => amended({ finding: finding.id, step: undefined })}
          isSelected={(finding) => finding === chosen}
          columns={[
            {
              name: 'Finding',
              cell: (finding) => (
                <>
                  {visible(finding.title)}
                  <small className="mono muted second">{visible(placeOf(finding))}</small>
                </>
              ),
            },
            {
              name: 'Severity',
              width: 86,
              cell: (finding) => <Badge value={isTriaged(finding) ? 'triaged' : finding.severity} />,
            },
          ]}
        />
      </Panel>
      {chosen && (
        <div className="stack">
          <Problem error={triage.error} />
          <Summary finding={chosen} />
          <Path id={id} finding={chosen} />
          <Triage
            key={chosen.id}
            id={id}
            finding={chosen}
            decision={decisions.get(chosen.id)}
            onChange={triage.reload}
          />
        </div>
      )}
    </div>
  );
}

function Summary({ finding }: { finding: Finding }): ReactNode {
  const entries = (finding.entry_points ?? []).map(({ method, path }) => `${method} ${path}`);
  const labels = [
    finding.rule,
    finding.cwe > 0 && `CWE-${finding.cwe}`,
    `${finding.confidence} confidence`,
    `from ${[finding.origin, ...(finding.also_reported_by ?? [])].join(', ')}`,
  ];
  const tools = (
    <>
      <span className="muted">{visible(labels.filter(Boolean).join(' · '))}</span>
      {finding.disputed && <Badge value="disputed" tone="warn" />}
      <Badge value={finding.severity} />
    </>
  );
  return (
    <Panel className="padded" title={finding.title} tools={tools}>
      <p>{visible(finding.message)}</p>
      {entries.length > 0 && (
        <p className="muted">
          <strong>Entry points.</strong> {visible(entries.join(', '))}
        </p>
      )}
      {finding.fix && (
        <p className="muted">
          <strong>Fix.</strong> {visible(finding.fix)}
        </p>
      )}
    </Panel>
  );
}

/** The path's steps and, after them, the guard for which a model doubts it. */
function stepsOf({ evidence, disputed }: Finding): Finding['evidence'] {
  const hops = evidence.map((hop) =>
    hop.unresolved ? { ...hop, note: `${hop.note} (through a call that could not be resolved)` } : hop,
  );
  const doubted = disputed?.guard ?? hops.at(-1);
  return disputed && doubted ? [...hops, { ...doubted, note: `disputed by a model: ${disputed.reason}` }] : hops;
}

function Path({ id, finding }: { id: string; finding: Finding }): ReactNode {
  const { query, amended } = usePlace();
  const evidence = stepsOf(finding);
  const step = evidence[Number(query.step) - 1] ? Number(query.step) : finding.evidence.length;
  const hop = evidence[step - 1];
  if (!hop) return null;
  const numbered = evidence.map((entry, index) => ({ ...entry, number: index + 1 }));
  const steps = new Map(
    [...numbered.filter(({ file }) => file === hop.file), { ...hop, number: step }].map(({ line, number }) => [
      line,
      number,
    ]),
  );
  const go = (number: number): void => navigate(amended({ step: number }), true);
  const move = (event: KeyboardEvent<HTMLElement>): void => {
    const next = step + ({ ArrowDown: 1, ArrowUp: -1 }[event.key] ?? 0);
    if (next === step || !evidence[next - 1]) return;
    event.preventDefault();
    event.currentTarget.querySelectorAll('a')[next - 1]?.focus();
    go(next);
  };
  const tools = (
    <>
      <span className="muted">
        Step {step} of {evidence.length}
      </span>
      <Action disabled={step === 1} run={() => go(step - 1)}>
        Previous
      </Action>
      <Action disabled={step === evidence.length} run={() => go(step + 1)}>
        Next
      </Action>
    </>
  );
  return (
    <Panel className="fill" title={<span className="mono">{visible(placeOf(hop))}</span>} tools={tools}>
      <div className="path">
        <ol aria-label="Path" onKeyDown={move}>
          {numbered.map((entry) => (
            <li key={entry.number}>
              <Link to={amended({ step: entry.number })} aria-current={entry.number === step ? 'step' : undefined}>
                <b className="step">{entry.number}</b>
                <span>
                  {visible(entry.note)}
                  <small className="mono muted second">{visible(placeOf(entry))}</small>
                </span>
              </Link>
            </li>
          ))}
        </ol>
        <div className="column">
          <Source id={id} {...hop} steps={steps} />
        </div>
      </div>
    </Panel>
  );
}

function Triage({
  id,
  finding,
  decision,
  onChange,
}: {
  id: string;
  finding: Listed;
  decision?: TriageEntry;
  onChange(): void;
}): ReactNode {
  const path = `/audits/${id}/triage/${finding.id}`;
  const { suppression } = finding;
  return (
    <Panel className="padded">
      {decision ? (
        <div className="row">
          <Badge value={decision.status} />
          <span className="grow">{visible(decision.reason)}</span>
          <Action run={() => send('DELETE', path).then(onChange)}>Reopen</Action>
        </div>
      ) : (
        <>
          {suppression && (
            <p>
              This audit set it aside ({suppression.kind}): {visible(suppression.reason)}
            </p>
          )}
          <Form action="Triage" run={(fields) => send('PUT', path, fields).then(onChange)}>
            <select name="status" aria-label="Decision">
              <Options values={['false_positive', 'accepted_risk']} />
            </select>
            <Field
              label="Reason"
              placeholder="The reason. Later audits of this folder keep the decision."
              name="reason"
              required
            />
          </Form>
        </>
      )}
    </Panel>
  );
}
