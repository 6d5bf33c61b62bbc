import type { Command } from 'commander';
import { columns } from '../../../core/columns.js';
import { escapeControls, escapeLine } from '../../../core/escape.js';
import { counted } from '../../../core/numbers.js';
import type { ChangeOutcome, ChangeSummary, PatchOptions } from '../../../lab/writer/changes.js';
import type { FileChange } from '../../../lab/writer/diff.js';
import { withStore } from '../../../store/store.js';
import { formatOption } from '../../options.js';
import { emit, toJson } from '../../output.js';

interface Flags extends PatchOptions {
  format: 'text' | 'json';
  workspace?: string;
}

const loadWriting = () => import('../../../app/lab/write.js');

export function diffText(changes: readonly FileChange[]): string {
  return escapeControls(changes.map(({ diff }) => diff).join(''));
}

export function stateText({ id, state }: Pick<ChangeSummary, 'id' | 'state'>): string {
  const [apply, undo, discard] = ['apply', 'undo', 'discard'].map((verb) => `\`probative lab ${verb} ${id}\``);
  return {
    pending: `The change is not applied. Next: ${apply} or ${discard}.`,
    partial: `The change is applied in part. Next: ${apply} or ${undo}.`,
    applied: `The change is applied. To take it back: ${undo}.`,
    discarded: 'The change is discarded.',
  }[state];
}

async function show(id: string | undefined, { format, workspace }: Flags): Promise<void> {
  const { listChanges, loadChange } = await loadWriting();
  if (id !== undefined) {
    const change = await withStore((store) => loadChange(store, id));
    const about = escapeLine(`For ${change.folder}${change.finished ? '' : ', by a writer that did not finish'}.`);
    return emit(format === 'json' ? toJson(change) : [diffText(change.changes), about, stateText(change)].join('\n'));
  }
  const changes = await withStore((store) => listChanges(store, workspace));
  if (format === 'json') return emit(toJson({ changes }));
  if (changes.length === 0) return emit('There is no change. `probative lab write` makes one.');
  const rows = changes.map((row) => [row.id, row.state, String(row.files), row.folder, row.request].map(escapeLine));
  emit(columns([['Change', 'State', 'Files', 'Workspace', 'Request'], ...rows]).join('\n'));
}

function outcomeText(outcome: ChangeOutcome): string {
  const { written, kept, folder, state } = outcome;
  const touched = state === 'discarded' ? [] : [`Changed ${counted(written.length, 'file')} in ${folder}.`];
  return [...touched, ...kept.map((path) => `Kept your ${path}.`), stateText(outcome)].map(escapeLine).join('\n');
}

export function defineChanges(lab: Command): void {
  lab
    .command('changes [change]')
    .description("list the writer's changes, or show one as a diff")
    .option('--workspace <dir>', 'list only those of this workspace')
    .addOption(formatOption('text', 'json'))
    .action(show);

  const verbs = {
    apply: "bring a writer's change into its workspace, keeping your own edits",
    undo: 'take an applied change back, keeping your own edits',
    discard: 'reject a change that is not applied',
  };
  for (const verb of ['apply', 'undo', 'discard'] as const) {
    const command = lab.command(`${verb} <change>`).description(verbs[verb]);
    if (verb !== 'discard') command.option('--keep-mine', 'where your edits collide with it, leave that file as it is');
    command.addOption(formatOption('text', 'json')).action(async (id: string, { format, keepMine }: Flags) => {
      const { CHANGE_ACTIONS } = await loadWriting();
      const outcome = await withStore((store) => CHANGE_ACTIONS[verb](store, id, { keepMine }));
      emit(format === 'json' ? toJson(outcome) : outcomeText(outcome));
    });
  }
}
