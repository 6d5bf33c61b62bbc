import type { Command } from 'commander';
import { columns } from '../../../core/columns.js';
import { escapeControls, escapeLine } from '../../../core/escape.js';
import type { SessionSummary, SessionView } from '../../../lab/evidence/session-view.js';
import { evidenceLines } from '../../../lab/results/text.js';
import { describeEvent } from '../../../lab/site/events.js';
import { withStore } from '../../../store/store.js';
import { formatOption, wholeNumber } from '../../options.js';
import { emit, toJson } from '../../output.js';

interface SessionFlags {
  format: 'text' | 'json';
  scenario?: string;
  limit: number;
  event?: number;
}

function listText(sessions: SessionSummary[], strayCallbacks: number): string {
  const stray =
    strayCallbacks > 0 ? [`Refused callbacks that named no session: ${strayCallbacks}. See --format json.`] : [];
  if (sessions.length === 0) {
    return ['No sessions yet. Run `probative lab run`, or `probative lab publish` and visit the site.', ...stray].join(
      '\n',
    );
  }
  const rows = sessions.map(({ id, name, started_at, scenario, levels, callbacks, verdict, state, label, control }) => [
    name ? `${id} (${name})` : id,
    started_at.slice(0, 19),
    control ? `${scenario} (${control} control)` : scenario,
    ...Object.values(levels).map((shown) => (shown ? 'yes' : '-')),
    callbacks.refused > 0 ? `${callbacks.accepted}, ${callbacks.refused} refused` : String(callbacks.accepted),
    verdict ?? (state ? `(${state})` : '-'),
    label?.label ?? '',
  ]);
  const head = [
    'Session',
    'Started (UTC)',
    'Scenario',
    'Delivered',
    'Received',
    'Executed',
    'Callbacks',
    'Verdict',
    'Label',
  ];
  return [...columns([head, ...rows]), ...stray].join('\n');
}

function sessionText({
  id,
  workspace,
  scenario,
  release,
  observers,
  levels,
  trial,
  state,
  label,
  events,
  control,
  agent,
  model,
}: SessionView): string {
  const whyNone = state ? `the trial's state is ${state}` : 'no model traffic was recorded for this session';
  const facts = [
    ['Scenario', `${workspace}/${scenario}, release ${release}`],
    ...(control ? [['Control', control]] : []),
    ...(agent ? [['Agent', model ? `${agent} / ${model}` : agent]] : []),
    ...observers.map(({ address, userAgent }) => ['Observed', `${address} ${userAgent}`]),
    [
      'Evidence',
      Object.entries(levels)
        .map(([level, shown]) => `${level}: ${shown ? 'yes' : 'unproven'}`)
        .join(', '),
    ],
    ['Verdict', trial ? `${trial.verdict}. ${trial.reason}` : `none: ${whyNone}`],
    ...(label ? [['Label', `${label.label}. ${label.note}`]] : []),
  ];
  const shown = events.filter(({ type }) => type !== 'token');
  return [
    `Session ${id}`,
    ...columns(facts, { indent: '  ' }),
    ...(trial ? ['', ...evidenceLines(trial.evidence, '  ')] : []),
    '',
    ...columns(
      shown.map((event) => [`#${event.seq}`, event.type, describeEvent(event)]),
      { indent: '  ' },
    ),
    '',
    `See what was sent and served with \`probative lab sessions ${id} --event N\`.`,
  ].join('\n');
}

export function defineSessions(lab: Command): void {
  lab
    .command('sessions [session]')
    .description('list sessions, or show one with its evidence')
    .option('--scenario <id>', 'list only this scenario')
    .option('--limit <n>', 'list only the newest', wholeNumber(1), 500)
    .option('--event <n>', "print the bodies of one of the session's events", wholeNumber(1))
    .addOption(formatOption('text', 'json'))
    .action(async (id: string | undefined, { format, event, ...filter }: SessionFlags) => {
      const { eventBodies, listSessions, listStrayCallbacks, showSession } = await import(
        '../../../app/lab/sessions.js'
      );
      await withStore((store) => {
        if (id === undefined) {
          const [sessions, stray] = [listSessions(store, filter), listStrayCallbacks(store)];
          return emit(
            format === 'json' ? toJson({ sessions, stray_callbacks: stray }) : listText(sessions, stray.length),
          );
        }
        if (event === undefined) return emit((format === 'json' ? toJson : sessionText)(showSession(store, id)));
        const bodies = eventBodies(store, id, event);
        const parts = Object.entries(bodies).map(([name, text]) => `--- ${name}\n${escapeControls(text).trimEnd()}`);
        emit(format === 'json' ? toJson(bodies) : parts.join('\n') || 'This event has no body.');
      });
    });

  lab
    .command('label <session> <label>')
    .description('add your own label: executed, refused or unknown')
    .option('--note <text>', 'why')
    .action(async (id: string, label: string, { note }: { note?: string }) => {
      const { labelSession } = await import('../../../app/lab/sessions.js');
      const session = await withStore((store) => labelSession(store, id, label, note));
      emit(escapeLine(`${session.id} is labelled ${session.label?.label}.`));
    });
}
