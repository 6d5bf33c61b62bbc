// The real agent clients that tests run, each at the version that was tried, and where their copies are kept.
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const CATALOGUE = {
  claude: '@anthropic-ai/claude-code@2.1.358',
  codex: '@openai/codex@0.177.3',
  gemini: '@google/gemini-cli@0.72.0',
  qwen: '@qwen-code/qwen-code@0.15.10',
  opencode: 'opencode-ai@1.19.5',
  pi: '@earendil-works/pi-coding-agent@0.74.2',
};

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
export const CLIENTS_FOLDER = resolve(process.env.PROBATIVE_CLIENTS_FOLDER || join(ROOT, '.cache', 'clients'));
export const programOf = (name) => join(CLIENTS_FOLDER, name, 'node_modules', '.bin', name);
