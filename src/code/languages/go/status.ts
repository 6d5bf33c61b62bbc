// A call's last result often says whether it worked, and holds none of its data. Its use shows that; its name does not.
import { escapeRegExp } from '../../../core/escape.js';
import type { SyntaxNode } from '../../syntax/node.js';
import type { Scope } from './scope.js';

/** The text in which a use is looked for: thirty lines, or up to the end of the declaration. */
const FOLLOWING = /[^\n]{0,400}(?:\n(?!\})[^\n]{0,400}){0,30}/y;

export function isStatus(target: SyntaxNode, { results }: Scope): boolean {
  if (target.text === '_') return true;
  if (!/^[\w.]+$/.test(target.text)) return false;
  const name = escapeRegExp(target.text);
  const last = results.at(-1);
  const returnsStatus = /^(error|bool)$/.test(last?.type?.text ?? '');
  if (returnsStatus && last?.name === target.text) return true;
  const uses = [
    String.raw`\b${name}\s*[!=]=\s*nil\b`,
    String.raw`!${name}(?![\w.(\[])`,
    String.raw`(\bif|[;&|])\s*${name}\s*(\{|&&|\|\|)`,
    String.raw`\berrors\.\w+\(${name}\b`,
    String.raw`\b${name}\.Error\(\)`,
    ...(returnsStatus ? [String.raw`\breturn (.*, )?${name}\s*$`] : []),
  ];
  FOLLOWING.lastIndex = target.end;
  return new RegExp(uses.join('|'), 'm').test(FOLLOWING.exec(target.source)?.[0] ?? '');
}
