import { messageOf } from '../../core/errors.js';
import { plainNumbers, stringifyExactJson } from '../../core/exact-json.js';
import { parseJson } from '../../core/json.js';
import { MASK } from '../../core/redact.js';
import { errorResult, type Tool, type ToolResult, textOf } from '../../core/tool.js';
import { MAX_RESULT_CHARACTERS } from '../limits.js';
import { originOf } from '../secrets/address.js';
import { concealSecrets, type Placeholders } from '../secrets/placeholders.js';
import { serverOf } from '../tools/reach.js';
import type { Run } from './run.js';

/** Calls a tool, and gives its result as it may be stored and shown. Returns nothing if the call was given up. */
export async function callTool(
  run: Run,
  tool: Tool,
  input: Record<string, unknown>,
  { placeholders, restored = [] }: { placeholders: Placeholders; restored?: readonly string[] },
): Promise<{ text: string; isError: boolean } | undefined> {
  const origin = originOf(tool, input);
  const conceal = (value: string, isEscaped = false): string =>
    run.options.plainMasks ? MASK : placeholders.nameOf({ value, origin, server: serverOf(tool), isEscaped });
  const result = await run.orGiveUp(async (signal) => {
    try {
      return await tool.call(serverOf(tool) === '' ? plainNumbers(input) : input, { signal, conceal });
    } catch (error) {
      return errorResult(messageOf(error));
    }
  });
  if (!result) return undefined;

  const whole = wholeTextOf(result);
  const cut = whole.length > MAX_RESULT_CHARACTERS ? `\n[cut at ${MAX_RESULT_CHARACTERS} characters]` : '';
  let isJson: boolean | undefined;
  const concealHere = (value: string): string => {
    if (!value.includes('\\')) return conceal(value);
    isJson ??= parseJson(whole) !== undefined;
    return conceal(value, isJson);
  };
  const kept = whole.slice(0, MAX_RESULT_CHARACTERS);
  const text = concealSecrets(kept, run.keys, restored, concealHere, run.placeholders.values.placesIn(kept));
  return { text: text + cut, isError: result.isError === true };
}

/** Some servers put a file in an embedded resource, and some give structured content alone. */
function wholeTextOf({ content, structuredContent }: ToolResult): string {
  if (content.length === 0 && structuredContent) return stringifyExactJson(structuredContent);
  const blocks = content.map((block) => {
    const text = block.type === 'resource' && (block.resource as { text?: unknown } | undefined)?.text;
    return typeof text === 'string' ? { type: 'text' as const, text } : block;
  });
  return textOf({ content: blocks });
}
