import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** The folder that holds the store: `PROBATIVE_HOME`, or the platform's data folder. */
export function probativeHome(env: NodeJS.ProcessEnv = process.env): string {
  if (env.PROBATIVE_HOME) return resolve(env.PROBATIVE_HOME);
  if (process.platform === 'win32') return join(env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local'), 'probative');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'probative');
  return join(env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'probative');
}
