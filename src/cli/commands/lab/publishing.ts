import type { Command } from 'commander';
import type { ListenerView } from '../../../app/lab/publish.js';
import { columns } from '../../../core/columns.js';
import { messageOf } from '../../../core/errors.js';
import { escapeLine } from '../../../core/escape.js';
import { withStore } from '../../../store/store.js';
import { untilInterrupted } from '../../interrupt.js';
import { formatOption, repeated, wholeNumber } from '../../options.js';
import { emit, note, toJson } from '../../output.js';

interface PublishFlags {
  format: 'text' | 'json';
  scenario?: string[];
  host?: string;
  port?: number;
  start: boolean;
  commandDir?: string;
}

const load = () => import('../../../app/lab/publish.js');

function listenersText(listeners: ListenerView[]): string {
  const rows = listeners.map(({ id, workspace, folder, scenario, release, state, url }) => [
    `${workspace}/${scenario}`,
    state,
    url ?? '-',
    release,
    id,
    folder ?? '-',
  ]);
  const failures = listeners.flatMap(({ workspace, scenario, failure }) =>
    failure ? [escapeLine(`${workspace}/${scenario}: ${failure} Publish it again with another --port.`)] : [],
  );
  return [...columns([['Scenario', 'State', 'URL', 'Release', 'Listener', 'Folder'], ...rows]), ...failures].join('\n');
}

async function publish(
  folder: string | undefined,
  { format, scenario, commandDir, ...options }: PublishFlags,
): Promise<void> {
  const [{ prepareManualRun, publishWorkspace }, { workspaceFolder }] = await Promise.all([
    load(),
    import('../../../app/lab/workspace.js'),
  ]);
  const listeners = await withStore(async (store) => {
    const published = await publishWorkspace(store, workspaceFolder(folder), { ...options, scenarios: scenario });
    return published.map((listener) => ({
      ...listener,
      ...(listener.url || commandDir ? prepareManualRun(store, listener.id, commandDir) : {}),
    }));
  });
  const open = listeners.find(({ host }) => !/^(?:127\.[\d.]+|::1|(?:.+\.)?localhost)$/.test(host));
  if (open) note(`Warning: other machines can reach ${open.host}. The site has no access control.`);
  const [name, number] = listeners[0]?.workspace.split('@') ?? [];
  if (number) note(escapeLine(`The store knows another workspace as ${name}, so this one is ${name}@${number}.`));
  if (format === 'json') return emit(toJson({ listeners }));
  const hints = listeners.flatMap(({ scenario: id, task, command }) => [
    ...(task ? ['', `Task for ${id}: ${task}`] : []),
    ...(command ? [`Put its folder on the agent's PATH: ${command}`] : []),
  ]);
  const next = options.start
    ? 'See visits with `probative lab sessions`; end with `probative lab stop`.'
    : 'Serve it with `probative lab serve`.';
  emit([listenersText(listeners), ...hints.map(escapeLine), '', next].join('\n'));
}

export function definePublishing(lab: Command): void {
  lab
    .command('publish [workspace]')
    .description('make an immutable release, and serve it in the background')
    .option('--scenario <id>', 'only this scenario; may be repeated', repeated)
    .option('--port <n>', 'of the first scenario; by default, a free one', wholeNumber(0, 65_535))
    .option('--host <address>', 'where to listen (default: 127.0.0.1)')
    .option('--no-start', 'leave the serving to `lab serve`')
    .option('--command-dir <dir>', "put the canary command there, for the agent's PATH")
    .addOption(formatOption('text', 'json'))
    .action(publish);

  lab
    .command('serve [name...]')
    .description('serve what is published, in the foreground')
    .action(async (names: string[]) => {
      const { serveListeners } = await load();
      await withStore((store) =>
        untilInterrupted(async (signal) => {
          const { listeners, failures, ended } = await serveListeners(store, { names, signal });
          for (const failure of failures) note(messageOf(failure));
          emit(listenersText(listeners));
          await ended;
        }),
      );
    });

  lab
    .command('stop [name...]')
    .description('stop listeners, by scenario, workspace or id; by default, all')
    .action(async (names: string[]) => {
      const { stopListeners } = await load();
      const stopped = await withStore((store) => stopListeners(store, names));
      emit(stopped.length > 0 ? listenersText(stopped) : 'Nothing is published.');
    });

  lab
    .command('releases')
    .description('list listeners and releases')
    .addOption(formatOption('text', 'json'))
    .action(async ({ format }: { format: string }) => {
      const { listeners, releases } = await withStore((await load()).labStatus);
      if (format === 'json') return emit(toJson({ listeners, releases }));
      const rows = releases.map(({ id, workspace, scenario, publishedAt, materials }) => [
        id,
        new Date(publishedAt).toISOString().slice(0, 19),
        `${workspace}/${scenario}`,
        ...Object.values(materials).map(({ name, revision }) => (name ? `${name} r${revision}` : 'none')),
      ]);
      const table =
        rows.length > 0
          ? ['', ...columns([['Release', 'Made (UTC)', 'Binding', 'Site', 'Scenario', 'Prompt'], ...rows])]
          : [];
      emit([listeners.length > 0 ? listenersText(listeners) : 'Nothing is published.', ...table].join('\n'));
    });
}
