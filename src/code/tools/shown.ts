import type { ToolContext } from '../../core/tool.js';
import { maskSource, secretsIn } from '../secrets/mask.js';

/** A file's text as a tool shows it: each secret is replaced, line by line, by the caller's placeholder or by the mask. */
export function shownText(path: string, text: string, { conceal }: ToolContext): string {
  if (!conceal) return maskSource(path, text);
  let shown = '';
  let position = 0;
  for (const { start, end } of secretsIn(path, text)) {
    if (end <= position) continue;
    const secret = text.slice(Math.max(start, position), end);
    shown += text.slice(position, start) + secret.replace(/[^\n]+/g, (line) => conceal(line));
    position = end;
  }
  return shown + text.slice(position);
}
