// In `user, password = "bob", "x"`, a name's value is the one in the same position.
import { type Literal, literalAt } from './literals.js';
import { leadOf, matchAt, type Span } from './span.js';

const NAMES_BEFORE = /^\s*(?:(?:var|let|const|list) ?)?[([]?(?<names>(?:[$@\w.]+, ?)*)[$@\w.]*$/;
const NAMES_AFTER = /(?<names>(?:, ?[$@\w.]{1,80}){0,20})[)\]]? ?:?=(?!=) ?(?:array)?[([]?/y;
const ITEM = /(?:"[^"\n]{0,400}"|'[^'\n]{0,400}'|\([^()\n]{0,400}\)|[^,\n"'(]){1,200}, {0,4}/y;

export function valueInTuple(text: string, name: Span): Literal | undefined {
  const after = matchAt(NAMES_AFTER, text, name.end);
  const before = after ? NAMES_BEFORE.exec(leadOf(text, name.start))?.groups?.names : undefined;
  if (!after || before === undefined || !(before || after.groups?.names)) return undefined;
  let offset = name.end + after[0].length;
  for (let left = before.split(',').length - 1; left > 0; left--) {
    const item = matchAt(ITEM, text, offset);
    if (!item) return undefined;
    offset += item[0].length;
  }
  return literalAt(text, offset);
}
