import { copyJson, stringifyExactJson } from '../core/exact-json.js';
import { countTokens } from '../core/tokens.js';
import type { JsonSchema } from '../core/tool.js';
import type { CatalogueTool } from './catalogue.js';

/** A tool as `tools/list` shows it. */
export interface Definition {
  name: string;
  description?: string;
  inputSchema: JsonSchema;
  [detail: string]: unknown;
}

const costs = new WeakMap<CatalogueTool, number>();

export function definitionOf(tool: CatalogueTool): Definition {
  return { name: tool.name, description: tool.description, inputSchema: tool.inputSchema, ...tool.details };
}

/** What listing the tool costs on every turn. */
export function tokensOf(tool: CatalogueTool): number {
  const tokens = costs.get(tool) ?? countTokens(stringifyExactJson(definitionOf(tool)));
  costs.set(tool, tokens);
  return tokens;
}

/** A copy with each string value changed. Names of fields stay. */
export function mapTexts<Value extends object>(value: Value, change: (text: string) => string): Value {
  return copyJson(value, (_key, item) => (typeof item === 'string' ? change(item) : item));
}
