// Each entry point with who may call it. Its guard and its handler open beside the table.
import { type ReactNode, useMemo } from 'react';
import type { AccessRow } from '../../src/audit/access/rows';
import type { AuditReport } from '../../src/audit/report/report';
import type { EntryPoint } from '../../src/code/project-map';
import { matches, placeOf, words } from '../format';
import { Link, usePlace } from '../router';
import { Choice } from '../ui/controls';
import { Badge, type Tone } from '../ui/marks';
import { useSought } from './filters';
import { Places } from './places';

const TONES: Record<AccessRow['level'], Tone> = { open: 'bad', signed_in: 'info', restricted: 'good', unknown: 'warn' };

type Row = EntryPoint & { access: AccessRow | undefined };

const keyOf = ({ type, method, path, file, line, handler }: AccessRow | EntryPoint): string =>
  [type, method, path, file, line, handler?.file, handler?.line].join(' ');

/** The places that a row links to. The first is its own. */
function stopsOf({ type, framework, file, line, handler, access }: Row) {
  const isGuarded = access && (access.level === 'signed_in' || access.level === 'restricted' || access.may_be_guarded);
  const steps = (access?.evidence ?? []).filter((step) => isGuarded || placeOf(step) !== placeOf({ file, line }));
  return [
    { name: 'Route', file, line, note: `${words(type)} entry point (${framework})` },
    ...steps.map((step, index) => ({
      ...step,
      name: `${isGuarded ? 'Guard' : 'Why'}${index > 0 ? ` ${index + 1}` : ''}`,
    })),
    ...(handler ? [{ name: 'Handler', file: handler.file, line: handler.line, note: 'serves the route' }] : []),
  ];
}

export function EntryPoints({ id, report }: { id: string; report: AuditReport }): ReactNode {
  const { query, amended } = usePlace();
  const sought = useSought();
  const all = useMemo(() => {
    const rows = new Map(report.access?.map((row) => [keyOf(row), row]));
    return report.project_map.entry_points.map((entry): Row => ({ ...entry, access: rows.get(keyOf(entry)) }));
  }, [report]);
  const shown = (row: Row) => {
    const stops = stopsOf(row);
    return stops.find(({ name }) => name === query.at) ?? (stops[0] as (typeof stops)[number]);
  };
  const levelOf = ({ access }: Row): AccessRow['level'] => access?.level ?? 'unknown';
  // A map, and an audit by an earlier version, say nothing of access.
  const accessColumns = report.access
    ? [
        { name: 'Access', width: 104, cell: (row: Row) => <Badge value={levelOf(row)} tone={TONES[levelOf(row)]} /> },
        {
          name: 'Requires',
          cell: ({ access }: Row) =>
            [...(access?.requires ?? []), ...(access?.owner_check ? ['owner'] : [])].join(', '),
        },
      ]
    : [];
  return (
    <Places
      id={id}
      label="Entry points"
      all={all}
      fits={(row) =>
        (!query.access || levelOf(row) === query.access) &&
        matches(
          sought,
          row.type,
          row.method,
          row.path,
          placeOf(row),
          ...row.middleware,
          ...(row.access?.requires ?? []),
        )
      }
      filters={
        (report.access || query.access) && <Choice name="access" none="any access" values={Object.keys(TONES)} />
      }
      shownOf={shown}
      noteOf={(row) => shown(row).note}
      toolsOf={(row) =>
        stopsOf(row).map(({ name }) =>
          name === shown(row).name ? (
            <strong key={name}>{name}</strong>
          ) : (
            <Link key={name} to={amended({ at: name })}>
              {name}
            </Link>
          ),
        )
      }
      columns={[
        { name: 'Method', width: 84, cell: ({ method }) => <Badge value={method} /> },
        { name: 'Path', share: 1.8, className: 'mono', cell: ({ path }) => path },
        ...accessColumns,
        { name: 'Middleware', minor: true, className: 'muted', cell: ({ middleware }) => middleware.join(', ') },
        { name: 'Place', share: 1.5, minor: true, className: 'mono', cell: placeOf },
      ]}
    />
  );
}
