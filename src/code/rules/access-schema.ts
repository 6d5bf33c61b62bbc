// The `access` section of a rule file: what a library's names mean for who may call a route.
import { z } from 'zod';

export const ACCESS_MEANINGS = [
  // Guards: middleware, a decorator, an annotation, a base class or a call.
  'signed_in',
  'restricted',
  'passes_test',
  'policy',
  'public',
  'harmless',
  'unknown',
  // Values.
  'request',
  'session',
  'headers',
  'input',
  'credential',
  'identity',
  'identity_or_anonymous',
  // Calls.
  'signed_in_test',
  'anonymous_test',
  'permission_test',
  'denial_test',
  'verifier',
  'decoder',
] as const;

export function accessRuleSchema<Symbols extends z.ZodType<string[]>>(symbols: Symbols) {
  return z.strictObject({
    /** Matches the end of a dotted name, in any letter case. */
    symbol: symbols,
    is: z.enum(ACCESS_MEANINGS),
    /** For `restricted` and `permission_test`: any one of these will do. By default, the texts among the arguments. */
    requires: z.array(z.string().min(1)).optional(),
    /** The caller needs every one of the arguments, and not any one. */
    needs_all: z.boolean().optional(),
    /** A guard is `harmless` unless each text of its first argument holds one of these, in lower case. */
    only_with: z.array(z.string().min(1)).optional(),
    /** With one of these options, a guard is `harmless` and a `verifier` is a `decoder`. `"0"` is the first argument. */
    unless: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).optional(),
    /** The call gives a promise, which is true and stops nobody until it is awaited. */
    async: z.boolean().optional(),
  });
}

export type AccessRule = z.output<ReturnType<typeof accessRuleSchema<z.ZodType<string[]>>>>;
export type AccessMeaning = AccessRule['is'];
