import { readFileSync } from 'node:fs';
import type { Definition } from '../tools/definition.js';
import { READ_RESULT } from './long-results.js';

const read = (file: string): string => readFileSync(new URL(file, import.meta.url), 'utf8');

/**
 * The eight. They never mention the catalogue, so their cost and a client's prompt cache do not depend on it.
 * Two are marked `alwaysLoad`: Claude Code would hide them behind its own search, and a search would take two.
 */
export const OWN_TOOLS: readonly Definition[] = JSON.parse(read('own-tools.json')) as Definition[];
export const CALLABLE_TOOLS: readonly Definition[] = [...OWN_TOOLS, READ_RESULT];
export const INSTRUCTIONS: string = read('instructions.md').trim();
