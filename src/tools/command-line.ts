import { join } from 'node:path';
import { probativeHome } from '../core/home.js';

/** A `probative gateway` command that the user can paste, whichever folder they are in. */
export function gatewayCommand(configPath: string, ...words: string[]): string {
  const isUsual = configPath === '' || configPath === join(probativeHome(), 'mcp.json');
  return ['probative', 'gateway', ...words, ...(isUsual ? [] : ['--config', configPath])].map(quoted).join(' ');
}

function quoted(word: string): string {
  if (/^[\w@+=:./-]+$/.test(word)) return word;
  return process.platform === 'win32' ? `"${word.replaceAll('"', '""')}"` : `'${word.replaceAll("'", "'\\''")}'`;
}
