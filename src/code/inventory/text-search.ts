import type { Position } from '../ir/ir.js';
import { LineTable } from '../ir/position.js';
import { remembering } from '../names/words.js';
import type { RuleSet } from '../rules/rule-set.js';

const CALL = /(?:([\w$]{1,60})\s?(?:\.|::|->)\s?)?([A-Za-z_$][\w$]{0,60})\s?\(/g;
const COMMENT_LINE = /^\s*(?:\/\/|#|\*|\/\*)/;

/** A last resort for lines that would not parse: calls whose name is a sink's. Nothing here can be decided. */
export function searchSinks(
  text: string,
  wanted: (line: number) => boolean,
  rules: RuleSet,
): { at: Position; symbol: string; category: string }[] {
  const table = new LineTable(text);
  const isComment = text.split('\n').map((line) => COMMENT_LINE.test(line));
  const mentions = remembering((owner) => text.includes(owner));
  return [...text.matchAll(CALL)].flatMap((match) => {
    const [written, receiver, name = ''] = match;
    const offset = match.index + written.lastIndexOf(name);
    const line = table.line(offset);
    if (!wanted(line) || isComment[line - 1]) return [];
    const found = rules.sinkNames.get(name)?.find(({ rule, symbol }) => {
      if (rule.assigned || !rules.categories.get(rule.category).inventory) return false;
      const owner = symbol.split('.').at(-2);
      if (receiver === undefined) return owner === undefined || (name.length > 3 && mentions(owner));
      if (typeof rule.by_name === 'string') return rules.matches(rule.by_name, receiver);
      return rule.by_name === true || owner === receiver || (owner !== undefined && name.length > 3 && mentions(owner));
    });
    return found ? [{ at: table.at(offset), symbol: found.symbol, category: found.rule.category }] : [];
  });
}
