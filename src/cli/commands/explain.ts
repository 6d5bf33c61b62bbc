import type { Command } from 'commander';
import { explainLine } from '../../app/audit.js';
import { renderExplanation } from '../../audit/report/explanation.js';
import { painter } from '../../audit/report/text.js';
import { withStoreIfUsable } from '../../store/store.js';
import { addEngineOptions, type EngineFlags, showCounts, wantsColour } from '../audit-options.js';
import { formatOption } from '../options.js';
import { emit, note, toJson } from '../output.js';

export function define(command: Command): void {
  command
    .argument('<file:line>', 'such as src/app.js:42')
    .option('--root <path>', 'the folder to audit', '.')
    .addOption(formatOption('text', 'json'));
  addEngineOptions(command).action(
    async (place: string, { root, format, ...flags }: EngineFlags & { root: string; format: string }) => {
      const request = { ...flags, path: root, ...showCounts() };
      const explanation = await withStoreIfUsable((store) => explainLine(store, request, place), note);
      emit(format === 'json' ? toJson(explanation) : renderExplanation(explanation, painter(wantsColour())));
    },
  );
}
