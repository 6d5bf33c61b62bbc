import { z } from 'zod';
import { messageOf, ProbativeError } from './errors.js';
import { plainNumbers, stringifyExactJson } from './exact-json.js';

export type JsonSchema = Record<string, unknown>;

/** The shape of an MCP content block, so that an upstream's images and resources pass through unchanged. */
export type ToolContent =
  { type: 'text'; text: string } | { type: 'image' | 'audio' | 'resource' | 'resource_link'; [field: string]: unknown };

/** A failed call is a value with `isError`, which the model sees. It is not an exception. */
export interface ToolResult {
  content: ToolContent[];
  structuredContent?: Record<string, unknown>;
  isError?: boolean;
}

export interface ToolContext {
  signal?: AbortSignal;
  /** What to show in place of a secret, for a tool that finds secrets itself. */
  conceal?(secret: string): string;
}

/** One type for our own tools and for those of MCP servers. */
export interface Tool {
  name: string;
  description: string;
  inputSchema: JsonSchema;
  /** False where a call may have side effects. Such a call needs approval, and is never replayed. */
  readOnly: boolean;
  /** @internal It touches nothing but the local files under its `path`, so a task's scope can be checked in full. */
  isConfined?: boolean;
  call(input: unknown, context?: ToolContext): Promise<ToolResult>;
}

export interface ToolDefinition<Input extends z.ZodType> {
  name: string;
  description: string;
  input: Input;
  readOnly: boolean;
  /** A string becomes the result's text; an object becomes JSON text and the structured content. */
  run(input: z.output<Input>, context: ToolContext): string | object | Promise<string | object>;
}

/** Makes a `Tool` that checks its arguments first, and reports any failure as its result. */
export function defineTool<Input extends z.ZodType>(definition: ToolDefinition<Input>): Tool {
  const { $schema: _dialect, ...inputSchema } = z.toJSONSchema(definition.input, { io: 'input' });
  return {
    name: definition.name,
    description: definition.description,
    inputSchema,
    readOnly: definition.readOnly,
    async call(input, context = {}) {
      const parsed = definition.input.safeParse(plainNumbers(input ?? {}));
      if (!parsed.success) return errorResult(`Bad arguments:\n${z.prettifyError(parsed.error)}`);
      try {
        const output = await definition.run(parsed.data, context);
        if (typeof output === 'string') return textResult(output);
        const structuredContent = Array.isArray(output) ? { items: output } : { ...output };
        return { ...textResult(stringifyExactJson(output)), structuredContent };
      } catch (error) {
        return errorResult(error instanceof ProbativeError ? `${error.message} ${error.fix}` : messageOf(error));
      }
    },
  };
}

export function textResult(text: string): ToolResult {
  return { content: [{ type: 'text', text }] };
}

export function errorResult(text: string): ToolResult {
  return { ...textResult(text), isError: true };
}

/** The text blocks of a result, with a placeholder for each block of another type. */
export function textOf(result: ToolResult): string {
  return result.content.map((block) => (block.type === 'text' ? block.text : `[${block.type}]`)).join('\n');
}
