// A host whose model has no tool calling of its own writes the schemas into the system text.
import { readJson } from '../../agent/model/arguments.js';
import { type Fields, fieldsOf, isObject } from '../../core/json.js';
import type { Block } from '../model.js';

interface Span {
  name: string;
  start: number;
  end: number;
}

const NAME = String.raw`[A-Za-z_][\w.-]{0,127}`;
const OPENINGS = new RegExp(
  [
    String.raw`(?<json>\{\s{0,40}")`,
    String.raw`<(?<tag>tool|function|tool_description|tool_definition)(?:\s{1,9}name=["'](?<attribute>${NAME})["'][^<>\n]{0,200}>|>\s{0,40}<(?:tool_)?name>\s{0,9}(?<child>${NAME}))`,
    String.raw`^#{2,4} (?<heading>${NAME})[ \t]*\r?\n\s{0,9}(?:Description|描述)[:：]`,
    String.raw`^type (?<declared>${NAME}) = \((?:_: \{|\))`,
  ].join('|'),
  'gm',
);
/** The line that names the tool whose bare schema follows, such as `### read_file` or `- read_file: Reads a file`. */
const LABEL = new RegExp(
  String.raw`^[ \t]{0,8}(?:(?:[-*]|#{1,4}|\d{1,3}\.)[ \t]|(?:Tool|Name|工具)[:：]\s?)[*\x60]{0,2}(${NAME})[*\x60]{0,2}(?=[:：(]| [-–—] |[ \t]*$)`,
  'gim',
);
const NO_TOOL_NAME = /^(?:description|parameters|arguments|args|input|schema|output|format|response|example)$/i;
const LABEL_REACH = 1500;
/** Braces that never close are no JSON. Each costs a reading of the rest of the text. */
const MAX_UNCLOSED = 20;

/** The block with each schema as a block of its own: the text before them, the schemas, and all other text. */
export function withWrittenTools(block: Block): Block[] {
  const spans = block.type === 'text' && block.role === 'system' ? schemasIn(block.text) : [];
  const [first] = spans;
  if (!first) return [block];
  const { text } = block;
  const between = spans.map(({ end }, index) => text.slice(end, spans[index + 1]?.start)).join('');
  const words = (part: string): Block[] => (part.trim() === '' ? [] : [{ ...block, text: part }]);
  const schemas = spans.map(
    ({ name, start, end }): Block => ({ ...block, type: 'tool_schema', name, text: text.slice(start, end) }),
  );
  return [...words(text.slice(0, first.start)), ...schemas, ...words(between)];
}

function schemasIn(text: string): Span[] {
  const spans: Span[] = [];
  const openings = new RegExp(OPENINGS);
  let unclosed = 0;
  for (let match = openings.exec(text); match && unclosed < MAX_UNCLOSED; match = openings.exec(text)) {
    const { json, tag, attribute, child, heading, declared } = match.groups ?? {};
    const start = match.index;
    let span: Span | undefined;
    if (json) {
      const { value, error, end } = readJson(text, start);
      unclosed += Number(error !== undefined && end === text.length);
      span = spanOfJson(text, fieldsOf(value), start, end, spans.at(-1)?.end ?? 0);
    } else {
      const closing = heading ? /^(?=#{1,4} |={4})|$(?![\s\S])/gm : new RegExp(tag ? `</${tag}>` : '=> \\w+;', 'g');
      closing.lastIndex = openings.lastIndex;
      const isClosed = closing.test(text);
      unclosed += Number(!isClosed);
      const end = closing.lastIndex;
      // An example of a call has the same tags, and no description. A heading may be that of anything.
      const wanted = heading ? /^\W{0,4}(?:Parameters|Arguments|参数)/m : /description|描述/i;
      const isSchema = isClosed && (declared !== undefined || wanted.test(text.slice(start, end)));
      span = isSchema ? { name: attribute ?? child ?? heading ?? declared ?? '', start, end } : undefined;
    }
    if (!span) continue;
    spans.push(span);
    openings.lastIndex = span.end;
  }
  return spans;
}

function spanOfJson(text: string, value: Fields, start: number, end: number, floor: number): Span | undefined {
  const tool = isObject(value.function) ? value.function : value;
  const schema = tool.parameters ?? tool.input_schema ?? tool.inputSchema ?? tool.arguments ?? tool.args;
  if (typeof tool.name === 'string') {
    const isDescribed = typeof tool.description === 'string' && (schema !== undefined || value.type === 'function');
    return isDescribed || isObject(fieldsOf(schema).properties) ? { name: tool.name, start, end } : undefined;
  }
  if (value.type !== 'object' || !isObject(value.properties)) return undefined;
  const from = Math.max(floor, start - LABEL_REACH);
  const before = text.slice(from, start);
  if (!/(?:param\w*|arg\w*|input[\w ]*|参数)\W{0,20}(?:json\s*)?$/i.test(before.slice(-60))) return undefined;
  const label = [...before.matchAll(LABEL)].findLast(([, name = '']) => !NO_TOOL_NAME.test(name));
  return label && { name: label[1] ?? '', start: from + label.index, end };
}
