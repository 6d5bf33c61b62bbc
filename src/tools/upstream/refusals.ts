import { InsufficientScopeError, UnauthorizedError } from '@modelcontextprotocol/client';

/** Whether the server wants a sign-in, or a wider one. */
export function isRefusal(error: unknown): boolean {
  return Boolean(causeOf(error, UnauthorizedError) ?? causeOf(error, InsufficientScopeError));
}

/** The SDK wraps the errors of a transport in its own. */
export function causeOf<Kind>(error: unknown, kind: abstract new (...values: never[]) => Kind): Kind | undefined {
  if (error instanceof kind) return error;
  return error instanceof Error ? causeOf(error.cause, kind) : undefined;
}
