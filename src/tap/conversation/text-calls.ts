import { findTextCalls } from '../../agent/model/text-calls.js';
import type { Block } from '../model.js';

export interface WrittenCall {
  name?: string;
  arguments: string;
  /** Why it is malformed. */
  error?: string;
}

const PREFIX = String.raw`(?:\w{1,20}:|[|｜]{1,2}\w{1,20}[|｜]{1,2})?`;
const NAMED_OPENING = new RegExp(
  String.raw`<${PREFIX}tool_call\s{1,9}name=["']([^"'\n]{1,128})["'][^<>\n]{0,200}>`,
  'g',
);
const CLOSING = new RegExp(`</${PREFIX}tool_call>`, 'g');
const PREFIXED = new RegExp(String.raw`<(/?)${PREFIX}(?=tool_call\b)`, 'g');

/** The calls that a reply holds in its words, well-formed or not. */
export function writtenCallsOf({ type, role, text }: Block): WrittenCall[] {
  if (type !== 'text' || role !== 'assistant' || !/<|\[TOOL_CALLS|to=functions/.test(text)) return [];
  // `<tool_call name="…">` holds what `<invoke name="…">` does.
  const renamed = text.replace(NAMED_OPENING, '<invoke name="$1">');
  const markup = renamed === text ? text.replace(PREFIXED, '<$1') : renamed.replace(CLOSING, '</invoke>');
  return findTextCalls(markup).map(({ name, input, error, start, end }, index, calls) => {
    if (input) return { name, arguments: JSON.stringify(input) };
    const written = markup.slice(start, Math.max(end, calls[index + 1]?.start ?? markup.length));
    // Home-made hosts choose their own form for arguments, so any closed element with a name is a call.
    const body = /^<invoke name="[^"]+">(.*?)<\/invoke>/s.exec(written)?.[1]?.trim();
    return body !== undefined && !body.startsWith('{')
      ? { name, arguments: body }
      : { name, arguments: written, error };
  });
}

const WRITTEN_RESULT =
  /^\s*(?:<[^<>\s]{0,20}(?:tool|function)_(?:result|response|output)s?\b|\[?(?:tool|function)[ _](?:\S{1,60} )?(?:results?|outputs?|response|returned)\b|observation:|\[?result of\b|[[【]?工具[^\n]{0,40}(?:结果|返回|输出)|[[【]?(?:执行|调用)结果)/i;

/** Whether a host that takes calls as text is handing back a result in this turn. */
export function isWrittenResult({ type, role, text }: Block): boolean {
  return type === 'text' && role !== 'assistant' && WRITTEN_RESULT.test(text.slice(0, 200));
}
