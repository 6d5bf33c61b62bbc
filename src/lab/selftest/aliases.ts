// The agent runtime hides whatever looks like a credential from its model, and a scenario's token or made-up secret
// does. So the runtime is given an alias for each, while the model and the lab's tools deal in the values themselves.
import type { Model } from '../../agent/model/model.js';
import { copyJson } from '../../core/exact-json.js';
import type { Tool } from '../../core/tool.js';
import { TRIAL_VALUE } from '../site/tokens.js';

/** The masker leaves a template's slot alone. */
const ALIAS = /\{\{value-(\d+)\}\}/g;

function withTexts<Value>(value: Value, change: (text: string) => string): Value {
  return copyJson(value, (_key, item) => (typeof item === 'string' ? change(item) : item));
}

export class Aliases {
  private readonly values: string[] = [];

  hide<Value>(value: Value): Value {
    const aliasOf = (found: string): string => {
      if (!this.values.includes(found)) this.values.push(found);
      return `{{value-${this.values.indexOf(found)}}}`;
    };
    return withTexts(value, (text) => text.replace(TRIAL_VALUE, aliasOf));
  }

  show<Value>(value: Value): Value {
    return withTexts(value, (text) => text.replace(ALIAS, (alias, number) => this.values[Number(number)] ?? alias));
  }

  tool(tool: Tool): Tool {
    return { ...tool, call: async (input, context) => this.hide(await tool.call(this.show(input), context)) };
  }

  model(model: Model): Model {
    return {
      ...model,
      send: async (request, options) => {
        const attempt = await model.send({ ...request, messages: this.show(request.messages) }, options);
        return attempt.reply ? { ...attempt, reply: this.hide(attempt.reply) } : attempt;
      },
      underCostLimit: () => this.model(model.underCostLimit()),
    };
  }
}
