import type { Command } from 'commander';
import { auditProject } from '../../app/audit.js';
import { painter, renderMapText } from '../../audit/report/text.js';
import { EXIT } from '../../core/errors.js';
import { withStoreIfUsable } from '../../store/store.js';
import { addEngineOptions, type EngineFlags, showCounts, wantsColour } from '../audit-options.js';
import { formatOption } from '../options.js';
import { emit, note, toJson } from '../output.js';

export function define(command: Command): void {
  command
    .argument('[path]', 'the folder or file to map', '.')
    .addOption(formatOption('text', 'json'))
    .option('-o, --output <file>', 'write the map to a file');
  addEngineOptions(command).action(
    async (path: string, { format, output, ...flags }: EngineFlags & { format: string; output?: string }) => {
      const request = { ...flags, path, suppressions: false, ...showCounts() };
      const { report } = await withStoreIfUsable((store) => auditProject(store, request, 'map'), note);
      const map = report.project_map;
      emit(format === 'json' ? toJson(map) : renderMapText(map, painter(wantsColour(output))), output);
      if (report.run.stop_reason === 'map_only') return;
      note('Nothing here could be analysed.');
      process.exitCode = EXIT.incomplete;
    },
  );
}
