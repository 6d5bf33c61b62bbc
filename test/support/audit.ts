import { fileURLToPath } from 'node:url';
import type { AuditReport } from '../../src/audit/report/report.js';
import { probative } from './cli.js';

export const SHOP = fileURLToPath(new URL('../../examples/shop', import.meta.url));

/** An Express application whose own lines start at line 4. */
export function expressApp(...lines: string[]): string {
  const header = [
    "const express = require('express');",
    "const { exec } = require('child_process');",
    'const app = express();',
  ];
  return `${[...header, ...lines].join('\n')}\n`;
}

/** One line with a command injection. */
export function flawedRoute(name: string): string {
  return `app.get('/${name}', (req, res) => { exec('${name} ' + req.query.x); res.end(); });`;
}

/** Audits `folder` from inside it, through the command line. */
export async function auditJson(folder: string, ...flags: string[]) {
  const result = await probative(['audit', '.', '--format', 'json', ...flags], { cwd: folder });
  if (result.stdout === '') throw new Error(`The audit printed no report: ${result.stderr}`);
  return { ...result, report: JSON.parse(result.stdout) as AuditReport };
}

export function places(items: readonly { file?: string; line?: number }[]): string[] {
  return items.map(({ file, line }) => `${file}:${line}`);
}
