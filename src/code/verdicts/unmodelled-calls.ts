// The inventory's calls with no model, less those that the analysis found to be the project's own or a known library's.
import { compareText } from '../../core/hash.js';
import { groupBy } from '../../core/lists.js';
import { redactText } from '../../core/redact.js';
import { type LoadedFile, splitFunctionId } from '../index/program.js';
import type { MergedRecords } from './merged.js';

/** By file, one name for each call, shared write and handover. A call of a function in another file counts if that function makes such a call. */
export function unmodelledCallsOf(
  records: MergedRecords,
  files: ReadonlyMap<string, LoadedFile>,
): Record<string, string[]> {
  const calleesOf = (id: string): { file: LoadedFile; index: number; names: unknown[] }[] =>
    [...(records.callees.get(id) ?? [])].flatMap((callee) => {
      const { path, index } = splitFunctionId(callee);
      const file = files.get(path);
      const facts = file?.facts.functions[index];
      if (!file || !facts) return [];
      return { file, index, names: [facts.name, facts.constructs && file.facts.classes[facts.owner ?? -1]?.name] };
    });
  const callsIn = (file: LoadedFile, index: number, follows: boolean): string[] => {
    const id = file.functionId(index);
    const symbols = file.facts.functions[index]?.unmodelled ?? [];
    const callees = symbols.length > 0 ? calleesOf(id) : [];
    return symbols.filter((symbol) => {
      const name = symbol.slice(symbol.lastIndexOf('.') + 1);
      const own = callees.find(({ names }) => names.includes(name));
      if (own) return follows && own.file !== file && callsIn(own.file, own.index, false).length > 0;
      return !symbol.startsWith('.') || (records.unresolvedIn.has(id) && records.hasUnresolvedCall(name, file));
    });
  };
  // A template that the analysis entered is a callee's top-level code. Any other may write its values unescaped.
  const unreadIn = (file: LoadedFile, index: number): string[] => {
    const { size } = new Set(file.facts.functions[index]?.rendered);
    if (size === 0) return [];
    const entered = calleesOf(file.functionId(index)).filter((callee) => callee.index === 0);
    return Array(Math.max(0, size - entered.length)).fill('a template');
  };
  const shared = groupBy([...records.sharedInput], (write) => write.slice(0, write.indexOf('\0')));
  return Object.fromEntries(
    [...files.values()].flatMap((file) => {
      const calls = file.facts.functions.flatMap((_, index) => [
        ...callsIn(file, index, true),
        ...unreadIn(file, index),
      ]);
      calls.push(...(shared.get(file.path) ?? []).map((write) => redactText(write.split('\0')[2] ?? '')));
      return calls.length > 0 ? [[file.path, calls.sort(compareText)]] : [];
    }),
  );
}
