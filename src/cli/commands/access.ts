import { type Command, InvalidArgumentError } from 'commander';
import { type AccessRequest, mapAccess } from '../../app/access.js';
import { renderAccessCsv, renderAccessHtml, renderAccessText } from '../../audit/access/render.js';
import { painter } from '../../audit/report/text.js';
import { ACCESS_LEVELS, type AccessLevel } from '../../code/results.js';
import { withStoreIfUsable } from '../../store/store.js';
import { addEngineOptions, showCounts, wantsColour } from '../audit-options.js';
import { formatOption, repeated } from '../options.js';
import { emit, note, toJson } from '../output.js';

interface Flags extends Omit<AccessRequest, 'path'> {
  format: 'text' | 'json' | 'csv' | 'html';
  output?: string;
  evidence?: boolean;
}

function levels(given: string, earlier: AccessLevel[] = []): AccessLevel[] {
  const named = given
    .split(',')
    .map((name) => ACCESS_LEVELS.find((level) => level === name.trim().toLowerCase().replace('-', '_')));
  if (named.includes(undefined)) throw new InvalidArgumentError(`Use one of: ${ACCESS_LEVELS.join(', ')}.`);
  return [...earlier, ...(named as AccessLevel[])];
}

export function define(command: Command): void {
  command
    .argument('[path]', 'the folder or file to map', '.')
    .addOption(formatOption('text', 'json', 'csv', 'html'))
    .option('-o, --output <file>', 'write the table to a file')
    .option('--diff <revision>', 'also list what is weaker than at this git revision, and exit 1 if anything is')
    .option('--level <level>', `show only ${ACCESS_LEVELS.join(', ')} (repeatable)`, levels)
    .option('--method <method>', 'show only routes that answer this method (repeatable)', repeated)
    .option('--route <text>', 'show only paths that hold this text')
    .option('--requires <text>', 'show only routes that need such a role or permission')
    .option('--evidence', 'quote the evidence under each row of the text table');
  addEngineOptions(command).action(async (path: string, { format, output, evidence = false, ...flags }: Flags) => {
    const request = { ...flags, path, ...showCounts() };
    const { report, name, exitCode } = await withStoreIfUsable((store) => mapAccess(store, request), note);
    const render = {
      text: () => renderAccessText(report, painter(wantsColour(output)), evidence),
      json: () => toJson(report),
      csv: () => renderAccessCsv(report),
      html: () => renderAccessHtml(report, name),
    };
    note(report.warnings.join('\n'));
    emit(render[format](), output);
    process.exitCode = exitCode;
  });
}
