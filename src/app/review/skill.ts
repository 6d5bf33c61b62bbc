import { mkdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { messageOf, ProbativeError } from '../../core/errors.js';
import { writeFileAtomic } from '../../core/files.js';

export function skillText(): string {
  return readFileSync(new URL('./SKILL.md', import.meta.url), 'utf8');
}

/** Writes the skill into a client's folder of skills, and gives its path. */
export function installSkill(folder: string): string {
  const home = resolve(folder, 'probative-review');
  try {
    mkdirSync(home, { recursive: true });
  } catch (error) {
    throw new ProbativeError(
      'cannot_write',
      `Cannot make ${home}: ${messageOf(error)}`,
      'Name a folder that you can write to.',
    );
  }
  writeFileAtomic(join(home, 'SKILL.md'), skillText());
  return join(home, 'SKILL.md');
}
