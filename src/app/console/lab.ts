import { decodeText } from '../../core/decode.js';
import { encodeLike } from '../../core/encode.js';
import { ProbativeError } from '../../core/errors.js';
import { sha256 } from '../../core/hash.js';
import { readWorkspaceFiles } from '../../lab/materials/files.js';
import { loadBundles } from '../../lab/materials/workspace.js';
import { previewRequest } from '../../lab/site/preview.js';
import { asTyped, type RequestSpec } from '../../lab/site/request.js';
import { bytesOnDisk } from '../../lab/writer/patch.js';
import { readWorkspaceFile, saveWorkspaceFile, type WorkspaceView } from '../lab/workspace.js';

export interface Draft {
  /** Null for a binary file. */
  text: string | null;
  /** Of the content on disk. */
  digest: string;
}

export function readDraft(folder: string, path: string): Draft {
  const bytes = readWorkspaceFile(folder, path);
  return { text: decodeText(bytes)?.text ?? null, digest: sha256(bytes) };
}

/** `basedOn` is the digest that the editor opened, or null for a new file. Another's edit is never overwritten. */
export function saveDraft(folder: string, path: string, text: string, basedOn: string | null): WorkspaceView {
  const bytes = readWorkspaceFiles(folder).get(path);
  if (bytes && sha256(bytes) !== basedOn) {
    if (basedOn === null) throw new ProbativeError('already_exists', `${path} already exists.`, 'Choose another name.');
    const fix = 'Copy your text, discard the edit to see the newer file, and apply it again.';
    throw new ProbativeError('draft_changed', `${path} has changed on disk since it was opened.`, fix);
  }
  return saveWorkspaceFile(folder, path, encodeLike(text, bytes && bytesOnDisk(folder, path)));
}

/** Changes with any of a workspace's files. */
export function workspaceDigest(folder: string): string {
  return sha256(JSON.stringify([...readWorkspaceFiles(folder)].map(([path, bytes]) => [path, sha256(bytes)])));
}

/** What a request would get from the draft, binary files included. */
export function previewPage(
  folder: string,
  scenario: string,
  request: RequestSpec,
): { status: number; type: string; body: string | Uint8Array<ArrayBuffer> } {
  const [bundle] = loadBundles(folder, [scenario]);
  const preview = bundle && previewRequest(bundle, asTyped(request));
  if (!preview?.response) return { status: 404, type: 'text/plain', body: 'This response depends on a session.' };
  const { status, type, text } = preview.response;
  if (text !== undefined) return { status, type: `${type}; charset=utf-8`, body: text };
  const file = bundle?.site.get(preview.answeredBy.replace(/^file /, ''));
  return { status, type, body: Uint8Array.from(file ?? []) };
}
