// An agent's triage goes into the file, where a person sees it in the diff, and not into the store, where nobody would.
import { existsSync, readFileSync } from 'node:fs';
import { type Document, isSeq, parseDocument, YAMLSeq } from 'yaml';
import type { Finding } from '../../audit/finding.js';
import { MAX_TRIAGE_BYTES } from '../../audit/limits.js';
import { triagePathOf } from '../../audit/policy/policy.js';
import { parseTriage, renderTriage, type TriageEntry } from '../../audit/policy/triage.js';
import { encodeLike } from '../../core/encode.js';
import { readText, writeFileAtomic } from '../../core/files.js';

/** The file's other entries and its comments stay. */
export function triageFinding(
  root: string,
  { id, rule, file }: Finding,
  status: TriageEntry['status'],
  reason: string,
): { file: string; entry: TriageEntry } {
  const path = triagePathOf(root);
  const text = existsSync(path) ? readText(path, MAX_TRIAGE_BYTES, 'triage file') : '';
  const [entry] = parseTriage(renderTriage([{ id, status, reason, rule, file }]), 'the decision') as [TriageEntry];
  const earlier = text.trim() ? parseTriage(text, path).findIndex((each) => each.id === id) : -1;
  const document: Document = parseDocument(text.trim() ? text : 'version: 1\n');
  if (!isSeq(document.get('findings'))) document.set('findings', new YAMLSeq());
  if (earlier >= 0) document.setIn(['findings', earlier], document.createNode(entry));
  else document.addIn(['findings'], document.createNode(entry));
  writeFileAtomic(path, encodeLike(document.toString(), existsSync(path) ? readFileSync(path) : undefined));
  return { file: path, entry };
}
