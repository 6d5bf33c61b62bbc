import { execFileSync } from 'node:child_process';
import { devNull } from 'node:os';
import { scratchFolder } from './scratch.js';

/** Runs git with none of the user's own settings. */
export function gitIn(folder: string, ...args: string[]): string {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };
  return execFileSync('git', [...identity, ...args], { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' });
}

/** Commits every file, ignored or not. */
export function commitAll(folder: string): void {
  gitIn(folder, 'add', '--all', '--force');
  gitIn(folder, 'commit', '--quiet', '--allow-empty', '--message', 'Change');
}

/** A repository whose one commit holds `files`, removed when the test ends. */
export function scratchRepository(files: Record<string, string | Uint8Array>): string {
  const folder = scratchFolder(files);
  gitIn(folder, 'init', '--quiet');
  commitAll(folder);
  return folder;
}
