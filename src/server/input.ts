import type { Context } from 'hono';
import { z } from 'zod';
import { ProbativeError } from '../core/errors.js';
import { MAX_BODY_BYTES } from './limits.js';

/** A whole number in a query or a path. */
export const whole = z
  .string()
  .regex(/^\d{1,15}$/, 'must be a whole number')
  .transform(Number);
/** A path on this machine. */
export const pathText = z
  .string()
  .trim()
  .min(1, 'is empty')
  .max(4096)
  .refine((path) => !path.includes('\0'), 'holds a NUL');

function checked<Shape extends z.ZodRawShape>(value: unknown, shape: Shape): z.output<z.ZodObject<Shape>> {
  const result = z.object(shape).safeParse(value);
  if (result.success) return result.data;
  const causes = result.error.issues.map(({ path, message }) => `${path.join('.') || 'body'}: ${message}`);
  throw new ProbativeError(
    'bad_request',
    `The request is not valid (${causes.join('; ')}).`,
    'Correct it and try again.',
  );
}

/** The query's fields and the path's parameters. */
export function fieldsOf<Shape extends z.ZodRawShape>(context: Context, shape: Shape): z.output<z.ZodObject<Shape>> {
  return checked({ ...context.req.query(), ...context.req.param() }, shape);
}

export async function bodyOf<Shape extends z.ZodRawShape>(
  context: Context,
  shape: Shape,
): Promise<z.output<z.ZodObject<Shape>>> {
  return checked(await readJson(context), shape);
}

async function readJson({ req }: Context): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of req.raw.body ?? []) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) {
      throw new ProbativeError('too_large', `A request has at most ${MAX_BODY_BYTES} bytes.`, 'Send less.');
    }
    chunks.push(chunk);
  }
  try {
    return JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)));
  } catch {
    throw new ProbativeError('bad_request', 'The body is not JSON.', 'Send a JSON object.');
  }
}
