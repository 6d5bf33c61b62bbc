import { homedir } from 'node:os';
import type { Context } from 'hono';
import { z } from 'zod';
import { ProbativeError } from '../core/errors.js';
import { parseJson } from '../core/json.js';
import { MAX_BODY_BYTES, MAX_PATH_CHARACTERS } from './limits.js';

const MAX_CAUSES = 5;

/** A whole number in a query or a path. */
export const whole = z
  .string()
  .regex(/^\d{1,15}$/, 'must be a whole number')
  .transform(Number);
export const pathText = z
  .string()
  .trim()
  .min(1, 'is empty')
  .max(MAX_PATH_CHARACTERS)
  .refine((path) => !path.includes('\0'), 'holds a NUL');
export const withHome = (path: string): string => path.replace(/^~(?=$|[/\\])/, () => homedir());
/** A path on this machine, as a shell would pass it on: without the quotes of a copied path, and with `~` expanded. */
export const ownPath = pathText.transform((path) => withHome(path.replace(/^(["'])(.+)\1$/, '$2')));

function checked<Shape extends z.ZodRawShape>(value: unknown, shape: Shape): z.output<z.ZodObject<Shape>> {
  const result = z.object(shape).safeParse(value);
  if (result.success) return result.data;
  const causes = result.error.issues
    .slice(0, MAX_CAUSES)
    .map(({ path, message }) => `${path.join('.') || 'body'}: ${message}`);
  throw new ProbativeError(
    'bad_request',
    `The request is not valid (${causes.join('; ')}).`,
    'Correct it and try again.',
  );
}

/** The query's fields and the path's parameters. */
export function parametersOf<Shape extends z.ZodRawShape>(
  context: Context,
  shape: Shape,
): z.output<z.ZodObject<Shape>> {
  return checked({ ...context.req.query(), ...context.req.param() }, shape);
}

export async function bodyOf<Shape extends z.ZodRawShape>(
  context: Context,
  shape: Shape,
  maxBytes: number = MAX_BODY_BYTES,
): Promise<z.output<z.ZodObject<Shape>>> {
  return checked(await readJson(context, maxBytes), shape);
}

async function readJson({ req }: Context, maxBytes: number): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of req.raw.body ?? []) {
    size += chunk.length;
    if (size > maxBytes) {
      throw new ProbativeError('too_large', `This request may have at most ${maxBytes} bytes.`, 'Send less.');
    }
    chunks.push(chunk);
  }
  const body = parseJson(new TextDecoder().decode(Buffer.concat(chunks)));
  if (body === undefined) throw new ProbativeError('bad_request', 'The body is not JSON.', 'Send a JSON object.');
  return body;
}
