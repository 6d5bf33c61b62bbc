import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { type AuditRequest, auditProject } from '../../src/app/audit.js';
import { expressApp } from './audit.js';
import { scratchRepository } from './git.js';
import { scratchFolder, scratchStore, writeFiles } from './scratch.js';

export type Files = Record<string, string>;

export const FLASK = `import os\nfrom flask import Flask, request\napp = Flask(__name__)\n@app.route('/a')\ndef a():\n`;
export const RUN = 'function run(command) { exec(command); }';
export const app = (...lines: string[]): Files => ({ 'app.js': expressApp(...lines) });
export const route = (path: string, body: string): string => `app.get('/${path}', (req) => { ${body}; });`;

/** A repository, and its audits before and after a change. */
export async function project(files: Files, first: Partial<AuditRequest> = {}) {
  const [root, store] = [scratchRepository(files), scratchStore()];
  const audit = (request: Partial<AuditRequest> = {}) =>
    auditProject(store, { path: root, settingsFolder: root, ...request });
  const { report: before } = await audit(first);
  const baseline = join(scratchFolder({ 'baseline.json': JSON.stringify(before) }), 'baseline.json');
  return {
    root,
    store,
    audit,
    before,
    baseline,
    replace(next: Files) {
      for (const path of Object.keys(files)) rmSync(join(root, path), { force: true });
      writeFiles(root, next);
    },
    gate: (kind: string, request: Partial<AuditRequest> = {}) =>
      audit({ failOn: 'low', ...(kind === 'diff' ? { diff: 'HEAD' } : { baseline }), ...request }),
  };
}

export async function changed(kind: string, before: Files, after: Files) {
  const { replace, gate } = await project(before);
  replace(after);
  const { report, exitCode } = await gate(kind);
  return { ...report, ...report.comparison!, exitCode, report };
}
