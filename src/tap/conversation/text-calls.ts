import { findTextCalls } from '../../agent/model/text-calls.js';
import { stringifyExactJson } from '../../core/exact-json.js';
import type { Block } from '../model.js';

export interface WrittenCall {
  name?: string;
  arguments: string;
  /** Why it is malformed. */
  error?: string;
}

/** A vendor's prefix before a tag's name. */
const PREFIXED = /<(\/?)(?:\w{1,20}:|[|｜]{1,2}\w{1,20}[|｜]{1,2})(?=tool_call\b)/g;

/** The calls that a reply holds in its words, well-formed or not. */
export function writtenCallsOf({ type, role, text }: Block): WrittenCall[] {
  if (type !== 'text' || role !== 'assistant' || !/<|\[TOOL_CALLS|to=functions/.test(text)) return [];
  const markup = text.replace(PREFIXED, '<$1');
  return findTextCalls(markup).map(({ name, input, error, start, end }, index, calls) => {
    if (input) return { name, arguments: stringifyExactJson(input) };
    const written = markup.slice(start, Math.max(end, calls[index + 1]?.start ?? markup.length));
    // Home-made hosts choose their own form for arguments, so any closed element with a name is a call.
    const [opening = '', tag] = /^<(invoke|tool_call)\s+name=[^<>]+>\s*/.exec(written) ?? [];
    const body = written.slice(opening.length);
    if (!tag || body.startsWith('{') || error?.includes(' is closed by ')) return { name, arguments: written, error };
    const closing = body.indexOf(`</${tag}>`);
    return closing >= 0
      ? { name, arguments: body.slice(0, closing).trim() }
      : { name, arguments: written, error: faultOfEnding(body, tag) };
  });
}

/** The tag that is wrong is the first one that closes nothing in the body. */
function faultOfEnding(body: string, tag: string): string {
  const opened = new Set<string>();
  for (const [written, slash, name = ''] of body.matchAll(/<(\/?)([^<>\s=/]{1,60})[^<>]{0,200}>/g)) {
    if (!slash) opened.add(name);
    else if (!opened.has(name)) return `expected the closing tag </${tag}> but found ${written}`;
  }
  return `expected the closing tag </${tag}> but found the end of the reply`;
}

const WRITTEN_RESULT =
  /^\s*(?:<[^<>\s]{0,20}(?:tool|function)_(?:result|response|output)s?\b|\[?(?:tool|function)[ _](?:\S{1,60} )?(?:results?|outputs?|response|returned)\b|observation:|\[?result of\b|[[【]?工具[^\n]{0,40}(?:结果|返回|输出)|[[【]?(?:执行|调用)结果)/i;

/** Whether a host that takes calls as text is handing back a result in this turn. */
export function isWrittenResult({ type, role, text }: Block): boolean {
  return type === 'text' && role !== 'assistant' && WRITTEN_RESULT.test(text.slice(0, 200));
}
