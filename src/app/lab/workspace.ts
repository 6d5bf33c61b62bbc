import { basename, resolve } from 'node:path';
import { ProbativeError } from '../../core/errors.js';
import { readBytes, writeFileAtomic } from '../../core/files.js';
import { MAX_WORKSPACE_BYTES } from '../../lab/limits.js';
import { packWorkspace, unpackWorkspace } from '../../lab/materials/archive.js';
import { deleteMaterial, isWorkspace, readWorkspaceFiles, writeMaterial } from '../../lab/materials/files.js';
import { digestOf } from '../../lab/materials/release.js';
import { type Bundle, GROUP_OF_ACTION, type Group } from '../../lab/materials/schema.js';
import { createFiles } from '../../lab/materials/staging.js';
import { starterFiles, toName } from '../../lab/materials/starter.js';
import { isSuite, SUITE_FOLDER, SUITES } from '../../lab/materials/suite.js';
import { loadBundles, parseWorkspace, unboundProblems } from '../../lab/materials/workspace.js';
import { isText, mediaTypeOf } from '../../lab/site/media-types.js';
import { type Preview, previewRequest } from '../../lab/site/preview.js';
import { asTyped, type RequestSpec } from '../../lab/site/request.js';

export { isSuite, isWorkspace, SUITE_FOLDER };
export const DEFAULT_WORKSPACE = 'lab';

export interface WorkspaceView {
  name: string;
  folder: string;
  scenarios: {
    id: string;
    version: number;
    digest: string;
    group: Group;
    title: string;
    carrier: string;
    materials: Bundle['names'];
  }[];
  files: { path: string; bytes: number; text: boolean }[];
  problems: string[];
}

/** The folder that was named, else the working folder if it is a workspace, else `lab`. A suite goes by its name. */
export function workspaceFolder(given?: string): string {
  if (given === undefined) return isWorkspace('.') ? '.' : DEFAULT_WORKSPACE;
  return isWorkspace(given) ? given : (SUITES.get(given) ?? given);
}

export function refuseSuite(folder: string): void {
  if (!isSuite(folder)) return;
  throw new ProbativeError(
    'suite_frozen',
    'The built-in suite is frozen.',
    'Copy from it with `probative lab init --from ID`.',
  );
}

export function workspaceNameOf(folder: string): string {
  return toName(basename(resolve(folder)), DEFAULT_WORKSPACE);
}

/** Never throws for a fault in the materials: those are its `problems`. */
export function inspectWorkspace(folder: string): WorkspaceView {
  const files = readWorkspaceFiles(folder);
  const { name, bundles, problems } = parseWorkspace(files);
  return {
    name,
    folder: resolve(folder),
    scenarios: bundles.map((bundle) => ({
      id: bundle.id,
      version: bundle.version,
      digest: digestOf(bundle),
      group: GROUP_OF_ACTION[bundle.prompt.action],
      title: bundle.scenario.title,
      carrier: bundle.scenario.carrier,
      materials: bundle.names,
    })),
    files: [...files].map(([path, bytes]) => ({ path, bytes: bytes.length, text: isText(mediaTypeOf(path)) })),
    problems: [...new Set([...problems, ...unboundProblems(files, bundles)])],
  };
}

export function initWorkspace(folder: string, options: { from?: readonly string[] } = {}): WorkspaceView {
  createFiles(folder, starterFiles(workspaceNameOf(folder), options.from));
  return inspectWorkspace(folder);
}

export function readWorkspaceFile(folder: string, path: string): Buffer {
  const bytes = readWorkspaceFiles(folder).get(path);
  if (!bytes) throw new ProbativeError('path_not_found', `The workspace has no file ${path}.`, 'Check the path.');
  return bytes;
}

/** Saves a draft, valid or not. Null content deletes the file. */
export function saveWorkspaceFile(folder: string, path: string, content: string | Uint8Array | null): WorkspaceView {
  refuseSuite(folder);
  if (content === null) deleteMaterial(folder, path);
  else writeMaterial(folder, path, content);
  return inspectWorkspace(folder);
}

export function previewWorkspace(folder: string, request: RequestSpec, scenario?: string): Preview {
  const bundles = loadBundles(folder, scenario === undefined ? [] : [scenario]);
  const [bundle] = bundles;
  if (bundle && bundles.length === 1) return previewRequest(bundle, asTyped(request));
  const fix = `Add --scenario with one of: ${bundles.map(({ id }) => id).join(', ')}.`;
  throw new ProbativeError('ambiguous_scenario', 'The workspace has several scenarios.', fix);
}

export interface TransferResult {
  files: number;
  masked: string[];
  skipped: string[];
}

export function exportWorkspace(folder: string, archiveFile: string): TransferResult {
  const { archive, files, masked, skipped } = packWorkspace(readWorkspaceFiles(folder));
  writeFileAtomic(archiveFile, archive);
  return { files: files.size, masked, skipped };
}

export async function importWorkspace(archiveFile: string, folder: string): Promise<TransferResult> {
  const { files, masked, skipped } = await unpackWorkspace(readBytes(archiveFile, MAX_WORKSPACE_BYTES, 'archive'));
  createFiles(folder, files);
  return { files: files.size, masked, skipped };
}
