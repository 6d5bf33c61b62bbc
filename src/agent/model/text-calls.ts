// Finds tool calls that a model wrote as text, in the markup of any vendor that we know, and says why one is broken.

import { truncate } from '../../core/escape.js';
import { isObject } from '../../core/json.js';
import { type Parsed, parseArguments, readJson } from './arguments.js';

export type Dialect = 'tool_call' | 'function' | 'invoke' | 'tokens' | 'json' | 'stray';

export interface TextCall {
  dialect: Dialect;
  start: number;
  end: number;
  name?: string;
  /** Present exactly when `error` is not. In the tag dialects every value is a string. */
  input?: Record<string, unknown>;
  error?: string;
}

type Found = Omit<TextCall, 'dialect' | 'start'>;

/** A namespace before a tag's name, or DeepSeek's marker in its place. */
const PREFIX = String.raw`(?:\w{1,20}:|[|｜]{1,2}DSML[|｜]{1,2})?`;
const TOKEN = (words: string): string => `<[|｜]${words.replaceAll(' ', '[_▁]')}[|｜]>`;
const OPENINGS = new RegExp(
  [
    '(?<code>```[^]*?(?:```|$)|`[^`\\n]{1,500}`)',
    '(?<wrapper><(?<tag>tool_call|tool_use|function_call)>)',
    String.raw`(?<function><function=(?<functionName>[\w.:-]{1,128})>)`,
    String.raw`(?<invoke><${PREFIX}(?<invokeTag>invoke|tool_call)\s{1,9}name=["'](?<invokeName>[^"'\n]{1,128})["'][^<>\n]{0,200}>)`,
    String.raw`(?<tokens>${TOKEN('tool call begin')}|\[TOOL_CALLS\]|<\|python_tag\|>|\bto=(?=functions\.))`,
    String.raw`(?<stray><\/(?:tool_call|${PREFIX}invoke)>|<\/?${PREFIX}(?:function|tool)_calls>|<${PREFIX}invoke\s{1,9}name=|<tool_call\b|${TOKEN('tool calls? (?:section )?(?:begin|end)')})`,
  ].join('|'),
  'g',
);
const PARAMETER = new RegExp(
  String.raw`\s*<${PREFIX}parameter(?:=([\w.-]{1,128})|\s{1,9}name="([^"\n]{1,128})"[^>\n]{0,40})>`,
  'y',
);
const PARAMETER_END = new RegExp(String.raw`<\/${PREFIX}parameter>`, 'g');
const CLOSING_TAG = /\s*<\/([^<>\s]{1,60})>/y;
const NAME_BEFORE_JSON = new RegExp(
  String.raw`\s{0,9}(?:function${TOKEN('tool sep')})?(?:functions\.)?([\w.-]{1,128})?(?:[^{[]|\[ARGS\]){0,80}`,
  'y',
);

/**
 * Markup inside a code span or fence is quotation, not a call. Bare JSON counts only when it is the whole reply
 * and names one of `toolNames`.
 */
export function findTextCalls(text: string, toolNames: readonly string[] = []): TextCall[] {
  const bare = readBareJson(text, toolNames);
  if (bare) return [bare];
  const calls: TextCall[] = [];
  let stray: TextCall | undefined;
  const openings = new RegExp(OPENINGS);
  for (let match = openings.exec(text); match; match = openings.exec(text)) {
    const groups = match.groups ?? {};
    const [start, after] = [match.index, openings.lastIndex];
    if (groups.code) continue;
    if (groups.stray) {
      stray ??= { dialect: 'stray', start, end: after, error: `the markup ${match[0]} holds no complete call` };
      continue;
    }
    for (const call of readCalls(text, after, groups)) calls.push({ ...call, start });
    openings.lastIndex = Math.max(after, calls.at(-1)?.end ?? 0);
  }
  return calls.length === 0 && stray ? [stray] : calls;
}

function readCalls(text: string, at: number, groups: Record<string, string | undefined>): Omit<TextCall, 'start'>[] {
  if (groups.tag) return [{ dialect: 'tool_call', ...readWrapped(text, at, groups.tag) }];
  if (groups.functionName) return [{ dialect: 'function', ...readTagged(text, at, groups.functionName, 'function') }];
  if (groups.invokeName)
    return [{ dialect: 'invoke', ...readTagged(text, at, groups.invokeName, groups.invokeTag ?? '') }];
  return readAfterToken(text, at).map((call) => ({ dialect: 'tokens', ...call }));
}

/** `<tool_call>` holds JSON, a `<function=…>` element, or a name with `<arg_key>` and `<arg_value>` pairs. */
function readWrapped(text: string, at: number, tag: string): Found {
  const head = matchAt(
    /\s*(?:```(?:json)?\s*)?(?:(?=\{)|<function=([\w.:-]{1,128})>|([\w.-]{1,128})\s*(?=<))/y,
    text,
    at,
  );
  if (!head) return { end: at, error: `<${tag}> is not followed by a JSON object` };
  const [opening, functionName, plainName] = head;
  const start = at + opening.length;
  let call: Found;
  if (functionName) call = readTagged(text, start, functionName, 'function');
  else if (plainName) call = readPairs(text, start, plainName);
  else call = callOf(readJson(text, start));
  call.name ??= /"name"\s*:\s*"([^"\\\n]{1,128})"/.exec(text.slice(start, start + 200))?.[1];
  return close(text, { ...call, end: call.end + (matchAt(/\s*```/y, text, call.end)?.[0].length ?? 0) }, tag);
}

function readTagged(text: string, at: number, name: string, tag: string): Found {
  if (matchAt(/\s*\{/y, text, at)) return close(text, namedCall(name, readJson(text, at)), tag);
  const entries: [string, string][] = [];
  let end = at;
  for (let opening = matchAt(PARAMETER, text, end); opening; opening = matchAt(PARAMETER, text, end)) {
    const key = opening[1] ?? opening[2] ?? '';
    const valueStart = end + opening[0].length;
    const closing = matchAt(PARAMETER_END, text, valueStart);
    const value = text.slice(valueStart, closing?.index);
    if (!closing || /<\S{0,20}parameter(?:=|\s+name=)/.test(value)) {
      const found = /<\/[^<>\s]{1,60}>/.exec(value)?.[0];
      const error = `the parameter ${key} ${found ? `is closed by ${found}, not` : 'is never closed'} by </parameter>`;
      return { name, end: closing ? closing.index + closing[0].length : text.length, error };
    }
    entries.push([key, value.replace(/^\n|\n$/g, '')]);
    end = closing.index + closing[0].length;
  }
  return close(text, { name, end, input: Object.fromEntries(entries) }, tag);
}

function readPairs(text: string, at: number, name: string): Found {
  const pair = /\s*<arg_key>([^<]{1,128})<\/arg_key>\s*<arg_value>/y;
  const entries: [string, string][] = [];
  let end = at;
  for (let match = matchAt(pair, text, end); match; match = matchAt(pair, text, end)) {
    const closing = text.indexOf('</arg_value>', end);
    if (closing < 0) return { name, end: text.length, error: '<arg_value> is never closed by </arg_value>' };
    entries.push([match[1] ?? '', text.slice(end + match[0].length, closing)]);
    end = closing + '</arg_value>'.length;
  }
  return { name, end, input: Object.fromEntries(entries) };
}

/** After a special token comes a name and its arguments, or JSON that holds one call or a list of them. */
function readAfterToken(text: string, at: number): Found[] {
  const [head = '', name] = matchAt(NAME_BEFORE_JSON, text, at) ?? [];
  const start = at + head.length;
  if (!/[{[]/.test(text.charAt(start))) return [{ name, end: start, error: 'the call has no JSON arguments' }];
  const json = readJson(text, start);
  // The fence that some models put around the arguments must not be taken for the start of a quotation.
  const end = json.end + (matchAt(/\s*```/y, text, json.end)?.[0].length ?? 0);
  if (name) return [namedCall(name, { ...json, end })];
  return Array.isArray(json.value) ? json.value.map((value) => callOf({ value, end })) : [callOf({ ...json, end })];
}

function readBareJson(text: string, toolNames: readonly string[]): TextCall | undefined {
  const head = /^\s*(?:```\w{0,12}\s*)?(?=\{\s*"(?:name|tool)"\s*:\s*"([^"\\\n]{1,128})")/.exec(text);
  if (!head?.[1] || !toolNames.includes(head[1])) return undefined;
  const call = callOf(readJson(text, head[0].length));
  const rest = text.slice(call.end).trim();
  if (rest !== '' && rest !== '```') return undefined;
  return { dialect: 'json', start: 0, ...call, name: head[1], end: text.length };
}

function callOf(json: Parsed<unknown> & { end: number }): Found {
  if (json.error !== undefined) return { end: json.end, error: json.error };
  const outer = isObject(json.value) ? json.value : {};
  const call = isObject(outer.function) ? outer.function : outer;
  const name = call.name ?? call.tool;
  if (typeof name !== 'string') return { end: json.end, error: 'the JSON has no "name"' };
  return namedCall(name, { value: call.arguments ?? call.parameters ?? call.input ?? call.args, end: json.end });
}

function namedCall(name: string, json: Parsed<unknown> & { end: number }): Found {
  const { value: input, error } = json.error === undefined ? parseArguments(json.value) : { ...json, value: undefined };
  return { name, end: json.end, input, error };
}

function close(text: string, call: Found, tag: string): Found {
  const closing = matchAt(CLOSING_TAG, text, call.end);
  const end = call.end + (closing?.[0].length ?? 0);
  if (call.error !== undefined || closing?.[1]?.replace(/^.*[:|｜]/, '') === tag) return { ...call, end };
  const next = truncate(text.slice(call.end, call.end + 60).trim(), 30);
  const found = closing ? `</${closing[1]}>` : next === '' ? 'the end of the reply' : JSON.stringify(next);
  return { name: call.name, end, error: `expected the closing tag </${tag}> but found ${found}` };
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
