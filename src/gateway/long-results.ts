// A result that would flood a model's context is kept whole here, and handed over in parts.
import { randomBytes } from 'node:crypto';
import { ProtocolError } from '@modelcontextprotocol/server';
import { ProbativeError } from '../core/errors.js';
import { copyJson, stringifyExactJson } from '../core/exact-json.js';
import { isObject } from '../core/json.js';
import { grouped } from '../core/numbers.js';
import { type ToolContent, type ToolResult, textOf } from '../core/tool.js';
import type { Definition } from '../tools/definition.js';
import { checkArguments } from '../tools/validation.js';
import { MAX_KEPT_LENGTH } from './limits.js';

/** It is not listed: the notice at the end of a part says how to call it. */
export const READ_RESULT: Definition = {
  name: 'gateway__read_result',
  description: 'Read more of a result that was too long to return at once.',
  inputSchema: {
    type: 'object',
    properties: {
      id: { type: 'string' },
      offset: { type: 'integer', minimum: 0, description: 'In characters' },
      find: { type: 'string', minLength: 1, description: 'Start where this text next occurs' },
    },
    required: ['id'],
  },
  annotations: { readOnlyHint: true },
};

const PLAIN_FIELDS = new Set(['type', 'text', 'uri', 'mimeType']);

/** In memory, because the store may hold no secret and the client must get each one. */
export class LongResults {
  /** The least recently read is first. */
  private readonly texts = new Map<string, string>();
  private keptLength = 0;
  private readonly partLength: number;

  constructor(private readonly maxLength: number) {
    this.partLength = Math.floor(maxLength / 2);
  }

  /** `outputSchema` is the one that the client will check the result against, if any. Binary content always passes. */
  shorten(result: ToolResult, outputSchema: unknown): ToolResult {
    const content = this.withFewLinks(result.content);
    const text = content.flatMap(textsOf).join('\n');
    const { structuredContent, ...rest } = result;
    const structured = structuredContent === undefined ? '' : stringifyExactJson(structuredContent);
    const shortened: ToolResult = structured.length > this.maxLength ? rest : { ...result };
    if (text.length > this.maxLength) {
      const others = content.flatMap(withoutText);
      const parts = this.read({ id: this.keep(text) }).content;
      // The first part stands for the first block, with its audience and its priority.
      const first = content.find(({ type }) => type === 'text');
      shortened.content = [
        { ...first, ...parts[0] } as ToolContent,
        ...parts.slice(1),
        ...this.fieldsOf(content),
        ...others,
      ];
    }
    if (structured.length <= this.maxLength) return shortened;

    const id = this.keep(structured);
    const notice = `[The structured content has ${grouped(structured.length)} characters. To read it: ${callFor(id, 0)}]`;
    const blocks: ToolContent[] = text === '' ? this.read({ id }).content : [{ type: 'text', text: notice }];
    shortened.content = [...shortened.content, ...blocks];
    if (!isObject(outputSchema)) return shortened;
    // Such a client refuses a result that lacks it, and may show nothing else. So each cut says that it is one.
    const cut = copyJson(structuredContent, (_key, item) =>
      typeof item === 'string' && item.length > this.partLength
        ? `${item.slice(0, endOfPart(item, this.partLength))}\n${notice}`
        : item,
    );
    return {
      ...shortened,
      structuredContent: checkArguments(outputSchema, cut).length === 0 ? cut : structuredContent,
    };
  }

  /** A client shows its model the message of an error, and often the data too. */
  shortenError(error: ProtocolError): ProtocolError {
    const whole = error.data === undefined ? error.message : `${error.message}\n${stringifyExactJson(error.data)}`;
    if (whole.length <= this.maxLength) return error;
    return new ProtocolError(error.code, textOf(this.read({ id: this.keep(whole) })));
  }

  /** A part, and then a notice of where it ends. */
  read({ id, offset = 0, find }: { id: string; offset?: number; find?: string }): ToolResult {
    const text = this.texts.get(id);
    if (text === undefined) {
      const message = 'No result has that id. One is kept until the gateway stops, or until newer ones need the room.';
      throw new ProbativeError('result_not_found', message, 'If the tool is safe to run twice, call it again.');
    }
    this.texts.delete(id);
    this.texts.set(id, text);
    const start = find === undefined ? offset : text.indexOf(find, offset);
    if (start < 0 || start >= text.length) {
      const message = find === undefined ? 'That offset is past the end.' : `That text is not there after ${offset}.`;
      throw new ProbativeError('bad_arguments', message, `The result has ${text.length} characters.`);
    }
    const end = endOfPart(text, start + this.partLength);
    const place = `Characters ${grouped(start)} to ${grouped(end)} of ${grouped(text.length)}.`;
    const next =
      end < text.length ? `To read on: ${callFor(id, end)}. Add "find" to skip to some text.` : 'That is the end.';
    return {
      content: [
        { type: 'text', text: text.slice(start, end) },
        { type: 'text', text: `[${place} ${next}]` },
      ],
    };
  }

  /** Joining the texts must not lose what else their blocks held. */
  private fieldsOf(content: readonly ToolContent[]): ToolContent[] {
    const blocks = content.filter((block) => textsOf(block).length > 0);
    const hasMore = (block: object): boolean =>
      Object.entries(block).some(([key, value]) =>
        key === 'resource' && isObject(value) ? hasMore(value) : !PLAIN_FIELDS.has(key),
      );
    if (!blocks.some(hasMore)) return [];
    const described = blocks.map((block) => {
      const text = `[${textsOf(block).join('').length} characters]`;
      return block.type !== 'text' && isObject(block.resource)
        ? { ...block, resource: { ...block.resource, text } }
        : { ...block, text };
    });
    const id = this.keep(stringifyExactJson(described));
    return [{ type: 'text', text: `[To read the other fields of these blocks: ${callFor(id, 0)}]` }];
  }

  /** Links that would fill the context by themselves become text, one a line. */
  private withFewLinks(content: ToolContent[]): ToolContent[] {
    const isLink = ({ type }: ToolContent): boolean => type === 'resource_link';
    const text = content
      .filter(isLink)
      .map((link) => stringifyExactJson(link))
      .join('\n');
    return text.length > this.maxLength
      ? [...content.filter((block) => !isLink(block)), { type: 'text', text }]
      : content;
  }

  private keep(text: string): string {
    this.keptLength += text.length;
    for (const [id, oldest] of this.texts) {
      if (this.keptLength <= MAX_KEPT_LENGTH) break;
      this.texts.delete(id);
      this.keptLength -= oldest.length;
    }
    // One client of a gateway must not be able to guess another's.
    const id = randomBytes(9).toString('hex');
    this.texts.set(id, text);
    return id;
  }
}

function callFor(id: string, offset: number): string {
  return `call_tool ${JSON.stringify({ name: READ_RESULT.name, arguments: { id, offset } })}`;
}

/** Not between the two halves of a character. */
function endOfPart(text: string, end: number): number {
  if (end >= text.length) return text.length;
  return /[\ud800-\udbff]/.test(text.charAt(end - 1)) ? end - 1 : end;
}

function textsOf(block: ToolContent): string[] {
  if (block.type === 'text') return [block.text];
  return isObject(block.resource) && typeof block.resource.text === 'string' ? [block.resource.text] : [];
}

/** An embedded text leaves a link behind, so that its address is not lost. */
function withoutText(block: ToolContent): ToolContent[] {
  if (block.type === 'text') return [];
  if (textsOf(block).length === 0 || !isObject(block.resource)) return [block];
  const { uri, mimeType } = block.resource;
  return [{ type: 'resource_link', name: uri, uri, mimeType }];
}
