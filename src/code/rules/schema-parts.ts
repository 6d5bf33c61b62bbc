// What the sections of a rule file are built from.
import { RE2JS } from 're2js';
import { z } from 'zod';
import { expandPattern } from './patterns.js';

export const oneOrMany = <Item extends z.ZodType>(item: Item) =>
  z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item));

export const lowerCase = <Choice extends z.ZodType>(choice: Choice) =>
  z.preprocess((value) => (typeof value === 'string' ? value.toLowerCase() : value), choice);

/** Dotted names. `a.{b,c}` is two of them; `*.name` has any receiver; `a.*` is any member of `a`. */
export const symbols = oneOrMany(
  z
    .string()
    .min(1)
    .transform((pattern, context) => {
      const names = expandPattern(pattern);
      if (typeof names !== 'string') return names;
      context.addIssue({ code: 'custom', message: names });
      return z.NEVER;
    }),
).transform((names) => names.flat());

export const regex = z.string().refine((pattern) => {
  try {
    return Boolean(RE2JS.compile(pattern));
  } catch {
    return false;
  }
}, 'is not a valid RE2 regular expression');

/** A position from 0, a keyword's name, `all`, `last`, or `receiver`. An assigned value is argument 0. */
export const argument = oneOrMany(z.union([z.number().int().min(0), z.string().min(1)]));
