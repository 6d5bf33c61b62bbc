// In some languages any argument may be passed by its parameter's name, which a rule that lists positions does not know.
import { choosesByPosition } from '../../rules/rule-set.js';
import type { SinkRule } from '../../rules/schema.js';
import { type Call, NO_NAMED } from '../calls/call.js';
import { deepMarksOfAll } from '../values/containers.js';
import { isInput, TRAIT } from '../values/marks.js';
import { join, unknownValue } from '../values/values.js';

/** Named arguments most likely stand in their parameters' order. As they need not, each is doubted for the others. */
export function withPositions(call: Call, rule: SinkRule): Call {
  if (!choosesByPosition(rule, call.args.length)) return call;
  const named = [...call.named.values()];
  const placed = named.map((value) => {
    const others = deepMarksOfAll(
      named.filter((other) => other !== value),
      2,
    );
    const input = others.find(isInput);
    if (!input && others.length === 0) return value;
    return join(
      value,
      unknownValue(`${input?.label ?? 'a value'} in an argument that is passed by name`, input ? TRAIT.lost : 0),
    );
  });
  return { ...call, args: [...call.args, ...placed], named: rule.when || rule.unless ? call.named : NO_NAMED };
}
