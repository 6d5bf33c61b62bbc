// Coverage by folder. A report holds only totals, so an audit keeps the lines of each folder beside it.
import { posix } from 'node:path';
import type { ScannedFile } from '../../audit/coverage.js';
import type { AuditReport } from '../../audit/report/report.js';
import type { Skipped } from '../../code/files/listing.js';
import { mayBeSource } from '../../code/names/source-kinds.js';
import { compareText } from '../../core/hash.js';

/** Source lines of the files directly in a folder: those analysed, and those not. */
export type FolderLines = [folder: string, analysed: number, unseen: number];

/** Counts for the files directly in a folder. The root is ''. */
export interface FolderCoverage {
  folder: string;
  analysed: number;
  unseen: number;
  sinks: number;
  findings: number;
  blindSpots: number;
}

function folderOf(path: string): string {
  const folder = path.endsWith('/') ? path.slice(0, -1) : posix.dirname(path);
  return folder === '.' ? '' : folder;
}

export function linesByFolder(scanned: readonly ScannedFile[], skipped: readonly Skipped[]): FolderLines[] {
  const folders = new Map<string, FolderLines>();
  const add = (path: string, lines: number, isAnalysed: boolean): void => {
    const row = folders.get(folderOf(path)) ?? [folderOf(path), 0, 0];
    row[isAnalysed ? 1 : 2] += lines;
    folders.set(row[0], row);
  };
  for (const { path, language, unsupported, lines, parsed } of scanned) {
    if (language || unsupported) add(path, lines, Boolean(language && parsed));
  }
  for (const { path, loss, lines = 0 } of skipped) {
    if (loss && mayBeSource(path)) add(path, lines, false);
  }
  return [...folders.values()];
}

export function coverageByFolder(report: AuditReport, lines: readonly FolderLines[]): FolderCoverage[] {
  const folders = new Map<string, FolderCoverage>();
  const rowOf = (folder: string): FolderCoverage => {
    const row = folders.get(folder) ?? { folder, analysed: 0, unseen: 0, sinks: 0, findings: 0, blindSpots: 0 };
    folders.set(folder, row);
    return row;
  };
  for (const [folder, analysed, unseen] of lines) Object.assign(rowOf(folder), { analysed, unseen });
  for (const { file } of report.project_map.sink_inventory) rowOf(folderOf(file)).sinks++;
  for (const { file } of report.findings) rowOf(folderOf(file)).findings++;
  for (const { file } of report.project_map.coverage_report.blind_spots) rowOf(folderOf(file)).blindSpots++;
  return [...folders.values()].sort((left, right) => compareText(left.folder, right.folder));
}
