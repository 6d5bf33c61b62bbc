import { type ReactNode, useMemo } from 'react';
import type { AuditView } from '../../src/app/console/audits';
import type { Finding } from '../../src/audit/finding';
import { count, matches, placeOf, visible } from '../format';
import { Link, type Place, usePlace } from '../router';
import { Browser } from '../ui/browser';
import { Choice, Filter } from '../ui/controls';
import { Badge } from '../ui/marks';
import { Panel, Problem } from '../ui/page';
import { Advice, Breakable } from '../ui/text';
import { FolderFilter, isInFolder, SEVERITIES, useSought } from './filters';
import { Path } from './path';
import { useSending } from './sent';
import { SET_ASIDE_STATES, stateOf } from './set-aside';
import { type Listed, Triage } from './triage';

const routesOf = ({ entry_points: entries = [] }: Finding): string[] =>
  entries.map(({ method, path }) => `${method} ${path}`);

function fits(query: Place['query'], finding: Listed): boolean {
  const { id, sink_id, title, rule, cwe, severity, suppression, evidence } = finding;
  const places = [finding, ...evidence.slice(-1)].map(placeOf);
  return (
    (!query.severity || severity === query.severity) &&
    (!query.rule || rule === query.rule) &&
    (!query.state || query.state === stateOf(finding) || (query.state === 'set_aside' && !!suppression)) &&
    isInFolder(query, finding.file) &&
    matches(
      query.q,
      id,
      sink_id,
      title,
      rule,
      `CWE-${cwe}`,
      severity,
      suppression?.reason,
      ...places,
      ...routesOf(finding),
    )
  );
}

export function Findings({ id, view, onChange }: { id: string; view: AuditView; onChange(): void }): ReactNode {
  const { query } = usePlace();
  const sought = useSought();
  const { report, order, decisions } = view;
  const all = useMemo(() => {
    const byId = new Map<string, Listed>([...report.findings, ...report.suppressed].map((each) => [each.id, each]));
    return order.flatMap((each) => byId.get(each) ?? []);
  }, [report, order]);
  const sending = useSending(decisions);
  // The list moves on at once, so that the next reason is not typed into a form that is about to go.
  const isLeaving = (finding: Listed): boolean => query.state === 'open' && sending.isOnItsWay(finding.id);
  const ofAnyRule = all.filter(
    (finding) => !isLeaving(finding) && fits({ ...query, q: sought, rule: undefined }, finding),
  );
  const withCount = (rule: string): string =>
    `${rule} (${count(ofAnyRule.filter((each) => each.rule === rule).length)})`;
  return (
    <Browser
      className="narrow-left"
      label="Findings"
      name="finding"
      all={all}
      rows={ofAnyRule.filter((finding) => fits({ rule: query.rule }, finding))}
      keyOf={(finding) => finding.id}
      clears={['step']}
      rowHeight={48}
      empty={
        report.run.stop_reason === 'map_only' ? 'A map looks for no findings.' : 'No findings in what was analysed.'
      }
      filters={
        <>
          <Filter label="Filter findings" placeholder="Words, CWE-79, file:line, /route, id" />
          <FolderFilter />
          <Choice name="severity" none="any severity" values={SEVERITIES} />
          <Choice name="state" none="any state" values={['open', 'set_aside', ...SET_ASIDE_STATES]} />
          <Choice
            name="rule"
            none="any rule"
            values={[...new Set(all.map(({ rule }) => rule))].sort()}
            labelOf={withCount}
          />
        </>
      }
      columns={[
        {
          name: 'Finding',
          cell: (finding) => (
            <>
              {visible(finding.title)}
              <small className="mono muted second">
                <Breakable text={placeOf(finding)} />
              </small>
            </>
          ),
        },
        {
          name: 'Severity',
          width: 90,
          cell: ({ severity, suppression }) => <Badge value={suppression ? 'set_aside' : severity} />,
        },
      ]}
    >
      {(chosen) => (
        <div className="stack">
          <Summary id={id} finding={chosen} view={view} />
          <Triage
            id={id}
            finding={chosen}
            decision={decisions.find(({ entry }) => entry.id === chosen.id)}
            onChange={onChange}
            follow={(saving) => sending.follow(chosen.id, saving)}
          />
          {sending.failed.map((each) => (
            <div key={each.id}>
              <Problem error={each.error} />
              {each.id !== chosen.id && (
                <Link to={`/audits/${id}/findings?finding=${each.id}`}>
                  Open {each.id}, whose decision was not saved
                </Link>
              )}
            </div>
          ))}
          <Path id={id} finding={chosen} />
        </div>
      )}
    </Browser>
  );
}

function Summary({ id, finding, view }: { id: string; finding: Finding; view: AuditView }): ReactNode {
  const labels = view.labels[finding.id] ?? [];
  const repeated = finding.disputed?.repeats;
  const entries = routesOf(finding);
  const tools = (
    <>
      {finding.disputed && <Badge value="disputed" tone="warn" />}
      <Badge value={finding.severity} />
    </>
  );
  return (
    <Panel className="padded short" title={finding.title} tools={tools}>
      <p className="muted">{visible([finding.rule, ...labels, finding.id].join(' · '))}</p>
      <p>{visible(finding.message)}</p>
      {[...new Set(view.remarks[finding.id])].map((remark) => (
        <p key={remark}>{visible(remark)}</p>
      ))}
      {repeated && view.order.includes(repeated) && (
        <Link to={`/audits/${id}/findings?finding=${repeated}`}>Open the finding that it is said to repeat</Link>
      )}
      {entries.length > 0 && (
        <p className="muted">
          <strong>Entry points.</strong> {visible(entries.join(', '))}
        </p>
      )}
      {finding.rests_on && (
        <p className="muted">Rests on taught rules that are not committed: {visible(finding.rests_on.join(', '))}.</p>
      )}
      {finding.fix && (
        <p className="muted">
          <strong>Fix.</strong> {finding.origin === 'engine' ? <Advice text={finding.fix} /> : visible(finding.fix)}
        </p>
      )}
    </Panel>
  );
}
