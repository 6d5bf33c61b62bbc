import { type ReactNode, useMemo } from 'react';
import type { AuditView } from '../../src/app/console/audits';
import type { FolderCoverage } from '../../src/app/console/folders';
import { count, counted, percent, placeOf, visible, words } from '../format';
import { address, Link, usePlace } from '../router';
import { Entries } from '../ui/entries';
import { Badge, Bar } from '../ui/marks';
import { Facts, Figure, Panel } from '../ui/page';
import { Table } from '../ui/table';
import { BLIND_SPOTS } from './blind-spots';
import { SEVERITIES, VERDICTS } from './filters';
import { setAsideCounts, stateOf } from './set-aside';

export function Overview({ id, view, isMap }: { id: string; view: AuditView; isMap: boolean }): ReactNode {
  const { findings, sinks, suppressed, rejected, warnings, not_checked, run, project_map: map } = view.report;
  const { coverage_report: coverage, tech_stack: stack } = map;
  const { switched_off = 0, below_confidence = 0 } = view.report.left_out ?? {};
  const leftOut = switched_off + below_confidence;
  const base = `/audits/${id}`;
  const open = { state: 'open' };
  const tally = (tab: string, field: string, names: string[], values: string[]): ReactNode =>
    names.map((name) => {
      const number = values.filter((value) => value === name).length;
      return (
        number > 0 && (
          <Link
            key={name}
            to={address(`${base}/${tab}`, { ...(tab === 'findings' && open), [field]: name })}
          >{`${count(number)} ${name}`}</Link>
        )
      );
    });
  const doubts = [
    ...warnings,
    ...rejected.map(
      ({ rule, title = rule, file, line, reason, message }) =>
        `Rejected claim: ${title}${file ? ` at ${placeOf({ file, line })}` : ''}. ${reason}${message ? ` (in its words: ${message})` : ''}`,
    ),
  ];
  return (
    <>
      {run.stop_reason === 'nothing_to_analyse' && (
        <p className="notice warn">Nothing here could be analysed, so this audit says nothing about its safety.</p>
      )}
      <div className="figures">
        <Figure
          name="Findings"
          value={isMap ? 'not sought' : count(findings.length)}
          to={address(`${base}/findings`, open)}
        >
          {tally(
            'findings',
            'severity',
            SEVERITIES,
            findings.map(({ severity }) => severity),
          )}
          {leftOut > 0 && <span>{count(leftOut)} left out by the settings or for their confidence</span>}
          {setAsideCounts(suppressed).map(({ state, text }) => (
            <Link key={state} to={address(`${base}/findings`, { state })}>
              {text}
            </Link>
          ))}
        </Figure>
        <Figure name="Sinks" value={count(map.sink_inventory.length)} to={`${base}/sinks`}>
          {tally(
            'sinks',
            'verdict',
            VERDICTS,
            sinks.map(({ verdict }) => verdict),
          )}
        </Figure>
        <Figure name="Entry points" value={count(map.entry_points.length)} to={`${base}/entry-points`}>
          {[...new Set(map.entry_points.map(({ type }) => type))].join(', ')}
        </Figure>
        <Figure name="Source lines analysed" value={percent(coverage.ratio)}>
          <span>{counted(coverage.files_scanned, 'file')} scanned</span>{' '}
          <Link to={`${base}/blind-spots?kind=skipped`}>{count(coverage.skipped.length)} skipped</Link>{' '}
          <Link to={`${base}/blind-spots?kind=${BLIND_SPOTS}`}>
            {counted(coverage.blind_spots.length, 'blind spot')}
          </Link>
        </Figure>
      </div>
      <div className="split wide-left overview">
        <Folders base={base} folders={view.folders} />
        <div className="stack">
          <Panel title="Stack" className="padded">
            <Facts
              facts={{
                Languages: stack.languages.join(', ') || 'none found',
                Frameworks: stack.frameworks.join(', '),
                Databases: stack.databases.join(', '),
                Manifests:
                  map.manifests.length > 6
                    ? count(map.manifests.length)
                    : map.manifests.map(({ path }) => path).join(', '),
                'Not checked': not_checked.join(', '),
              }}
            />
          </Panel>
          {suppressed.length > 0 && (
            <Panel title="Set aside">
              <Table
                label="Set aside"
                rows={suppressed}
                to={(finding) => `${base}/findings?finding=${finding.id}`}
                columns={[
                  { name: 'Place', className: 'mono', cell: placeOf },
                  { name: 'As', width: 110, cell: (finding) => words(stateOf(finding)) },
                  { name: 'Reason', cell: ({ suppression }) => suppression.reason },
                ]}
              />
            </Panel>
          )}
          {doubts.length > 0 && (
            <Panel title="Warnings" className="short">
              <Entries items={doubts}>{(text) => visible(text)}</Entries>
            </Panel>
          )}
          <Panel className="fill" title="Open findings, the most severe first">
            <Table
              label="Findings"
              rows={findings}
              empty={isMap ? 'A map looks for no findings.' : 'No open findings in what was analysed.'}
              to={(finding) => `${base}/findings?finding=${finding.id}`}
              columns={[
                { name: 'Severity', width: 84, cell: ({ severity }) => <Badge value={severity} /> },
                { name: 'Finding', cell: ({ title }) => title },
                { name: 'Place', minor: true, className: 'mono muted', cell: placeOf },
              ]}
            />
          </Panel>
        </div>
      </div>
    </>
  );
}

/** Each subfolder of `parent` with all that lies under it, and a row for the parent's own files. */
function childrenOf(folders: FolderCoverage[], parent: string): FolderCoverage[] {
  const prefix = parent && `${parent}/`;
  const rows = new Map<string, FolderCoverage>();
  for (const entry of folders) {
    if (entry.folder !== parent && !entry.folder.startsWith(prefix)) continue;
    const folder = entry.folder === parent ? parent : prefix + entry.folder.slice(prefix.length).split('/')[0];
    const row = rows.get(folder);
    if (!row) rows.set(folder, { ...entry, folder });
    else
      for (const field of ['analysed', 'unseen', 'sinks', 'findings', 'blindSpots'] as const)
        row[field] += entry[field];
  }
  return [...rows.values()];
}

function Folders({ base, folders }: { base: string; folders: FolderCoverage[] }): ReactNode {
  const { query, amended } = usePlace();
  const parent = query.folder ?? '';
  const rows = useMemo(() => childrenOf(folders, parent), [folders, parent]);
  const linked = (name: string, tab: string, field: 'sinks' | 'findings' | 'blindSpots', filters = {}) => ({
    name,
    width: 88,
    className: 'number',
    cell: (row: FolderCoverage) =>
      row[field] > 0 && (
        <Link
          to={address(`${base}/${tab}`, {
            ...filters,
            ...(row.folder === parent ? { in: parent || '.' } : { under: row.folder }),
          })}
        >
          {count(row[field])}
        </Link>
      ),
  });
  return (
    <Panel
      className="fill"
      title={`Coverage by folder${parent && `: ${parent}/`}`}
      tools={
        <span className="legend">
          {parent && <Link to={amended({ folder: parent.split('/').slice(0, -1).join('/') })}>Up</Link>}
          <i className="info" /> analysed <i className="warn" /> not analysed
        </span>
      }
    >
      <Table
        label="Folders"
        rows={rows}
        empty={parent ? 'This audit has no such folder.' : 'No source was read.'}
        columns={[
          {
            name: 'Folder',
            className: 'mono',
            cell: ({ folder }) =>
              folder === parent ? (
                '(files here)'
              ) : (
                <Link to={amended({ folder })}>{visible(folder.split('/').at(-1) ?? '')}/</Link>
              ),
          },
          {
            name: 'Share of lines',
            cell: (row) => (
              <Bar
                parts={[
                  ['info', row.analysed],
                  ['warn', row.unseen],
                ]}
              />
            ),
          },
          { name: 'Lines', width: 80, className: 'number', cell: (row) => row.analysed + row.unseen },
          linked('Sinks', 'sinks', 'sinks'),
          linked('Findings', 'findings', 'findings', { state: 'open' }),
          linked('Blind spots', 'blind-spots', 'blindSpots', { kind: BLIND_SPOTS }),
        ]}
      />
    </Panel>
  );
}
