import { type Command, InvalidArgumentError } from 'commander';
import type { TransferResult, WorkspaceView } from '../../../app/lab/workspace.js';
import { columns } from '../../../core/columns.js';
import { EXIT } from '../../../core/errors.js';
import { escapeControls, escapeLine } from '../../../core/escape.js';
import { counted } from '../../../core/numbers.js';
import type { Preview } from '../../../lab/site/preview.js';
import { formatOption, repeated } from '../../options.js';
import { emit, note, toJson } from '../../output.js';

interface PreviewFlags {
  format: 'text' | 'json';
  workspace?: string;
  scenario?: string;
  method?: string;
  header?: [string, string][];
  data?: string;
}

const load = () => import('../../../app/lab/workspace.js');

function header(value: string, earlier: [string, string][] = []): [string, string][] {
  const [, name, text = ''] = /^([\w-]+):(.*)$/s.exec(value) ?? [];
  if (!name) throw new InvalidArgumentError('Write it as "Name: value".');
  return [...earlier, [name, text.trim()]];
}

function workspaceText({ scenarios, problems }: WorkspaceView): string {
  const rows = scenarios.map(({ id, version, group, carrier, title }) => [id, String(version), group, carrier, title]);
  const table = rows.length > 0 ? columns([['Scenario', 'Version', 'Group', 'Carrier', 'Task'], ...rows]) : [];
  return [...table, ...problems.map((problem) => `Problem: ${escapeLine(problem)}`)].join('\n');
}

function previewText({ request, answeredBy, rules, delivers, rotatesToken, response }: Preview): string {
  const effects = [
    delivers ? 'delivers the instruction' : 'delivers nothing',
    rotatesToken ? 'rotates the token' : 'keeps the token',
  ];
  const traces = rules.flatMap(({ rule, fallback, outcome, checks }) => [
    escapeLine(`${fallback ? 'Fallback' : 'Rule'} ${rule}: ${outcome.replace('_', ' ')}`),
    ...columns(
      checks.map(({ test, passed, found }) => [passed ? 'yes' : 'no', test, passed ? '' : `found ${found}`]),
      { indent: '  ' },
    ),
  ]);
  const body = response
    ? ['', `${response.status} ${response.type}`, escapeControls(response.text ?? `[${response.bytes} bytes]`)]
    : [];
  return [
    escapeLine(`${request.method} ${request.path} is answered by ${answeredBy}; it ${effects.join(' and ')}.`),
    '',
    ...traces,
    ...body,
  ].join('\n');
}

function reportTransfer(verb: string, target: string, { files, masked, skipped }: TransferResult): void {
  for (const path of masked) note(escapeLine(`A key was masked in ${path}.`));
  for (const path of skipped.slice(0, 20)) note(escapeLine(`Left out, as it is no material: ${path}`));
  if (skipped.length > 20) note(`Left out ${skipped.length - 20} more.`);
  emit(escapeLine(`${verb} ${counted(files, 'file')} to ${target}.`));
}

async function inspect(folder: string | undefined, format: string): Promise<void> {
  const { inspectWorkspace, workspaceFolder } = await load();
  const view = inspectWorkspace(workspaceFolder(folder));
  emit(format === 'json' ? toJson(view) : workspaceText(view));
  if (view.problems.length > 0) process.exitCode = EXIT.badInput;
}

export function defineWorkspace(lab: Command): void {
  lab
    .command('init [workspace]')
    .description('make a working workspace; needs no model')
    .option('--from <id>', 'start from this built-in scenario; may be repeated', repeated)
    .action(async (given: string | undefined, options: { from?: string[] }) => {
      const { DEFAULT_WORKSPACE, initWorkspace } = await load();
      const folder = given ?? DEFAULT_WORKSPACE;
      const files = initWorkspace(folder, options).files.map(({ path }) => `  ${path}`);
      const next = [
        `  probative lab selftest ${folder}`,
        `  probative lab run --workspace ${folder} --agent 'COMMAND {task}'`,
      ];
      emit([`Made ${folder}:`, ...files, '', 'Edit these, then:', ...next].map(escapeLine).join('\n'));
    });

  lab
    .command('list [workspace]')
    .description("list a workspace's scenarios; by default, the built-in suite's")
    .addOption(formatOption('text', 'json'))
    .action((folder: string | undefined, { format }: { format: string }) => inspect(folder ?? 'suite', format));

  lab
    .command('validate [workspace]')
    .description("name every problem in a workspace's files")
    .addOption(formatOption('text', 'json'))
    .action((folder: string | undefined, { format }: { format: string }) => inspect(folder, format));

  lab
    .command('preview [workspace] [path]')
    .description('show why each rule does or does not match a request, and the response')
    .option('--workspace <dir>', 'the same as the first argument')
    .option('--scenario <id>', 'needed where the workspace has several')
    .option('-X, --method <method>', 'GET by default, or POST with --data')
    .option('-H, --header <header>', '"Name: value"; may be repeated', header)
    .option('-d, --data <body>', 'a form or JSON')
    .addOption(formatOption('text', 'json'))
    .action(async (first: string | undefined, second: string | undefined, flags: PreviewFlags) => {
      const { isWorkspace, previewWorkspace, workspaceFolder } = await load();
      const isPath = second === undefined && /^(?:\/|https?:)/.test(first ?? '') && !isWorkspace(first ?? '');
      const [folder, target = '/'] = isPath ? [undefined, first] : [first, second];
      const request = {
        method: flags.method,
        target,
        headers: Object.fromEntries(flags.header ?? []),
        body: flags.data,
      };
      const preview = previewWorkspace(workspaceFolder(flags.workspace ?? folder), request, flags.scenario);
      emit(flags.format === 'json' ? toJson(preview) : previewText(preview));
    });

  lab
    .command('export <workspace> <archive>')
    .description('pack a workspace into a ZIP file, without keys')
    .action(async (folder: string, archive: string) => {
      const { exportWorkspace, workspaceFolder } = await load();
      reportTransfer('Exported', archive, exportWorkspace(workspaceFolder(folder), archive));
    });

  lab
    .command('import <archive> <workspace>')
    .description('unpack a ZIP file into a new workspace, without keys')
    .action(async (archive: string, folder: string) => {
      reportTransfer('Imported', folder, await (await load()).importWorkspace(archive, folder));
    });
}
