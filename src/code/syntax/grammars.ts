import { createRequire } from 'node:module';
import { fileKindOf } from '../names/file-kinds.js';

export function grammarPath(grammar: string): string {
  return createRequire(import.meta.url).resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`);
}

/** The grammar that parses this file as it is written. A template has none. */
export function grammarOf(path: string): string | undefined {
  const kind = fileKindOf(path);
  return kind?.translated ? undefined : kind?.grammar;
}
