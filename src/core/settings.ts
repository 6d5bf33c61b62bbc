import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { z } from 'zod';
import { parseYaml } from './document.js';
import { MEGABYTE, readText } from './files.js';

export const SETTINGS_FILE = 'probative.yaml';
export const MAX_SETTINGS_BYTES = MEGABYTE;

/**
 * One top-level section of `probative.yaml`. Each part owns the schema of its section, with defaults for every key.
 * The folder may be code under audit, so no section may start a program or name an endpoint.
 */
export function loadSettings<Schema extends z.ZodType>(
  section: string,
  schema: Schema,
  folder: string = process.cwd(),
): z.output<Schema> {
  const path = join(folder, SETTINGS_FILE);
  const text = existsSync(path) ? readText(path, MAX_SETTINGS_BYTES, 'settings file') : '';
  return parseYaml(text, SETTINGS_FILE, schema, section);
}
