import { fileURLToPath } from 'node:url';

/** The built-in workspace. */
export const SUITE_FOLDER: string = fileURLToPath(new URL('../suite', import.meta.url));
