// A template that is written in the code. Each of its tags escapes a value or does not, and puts it in some place.
import { HOLE } from '../../ir/partial-text.js';
import type { SanitizerRule } from '../../rules/schema.js';
import type { Call } from '../calls/call.js';
import { type HeapObject, read } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { deepMarks } from '../values/containers.js';
import { derived, joinMarks, type Mark, NO_MARKS, placed, sanitised, TRAIT, withDefence } from '../values/marks.js';
import { skeletonOf } from '../values/text.js';
import { objectsOf, type Value } from '../values/values.js';
import { asEntities, hindering } from './defence.js';
import { filledFormat } from './formats.js';

interface Syntax {
  /** Every tag. One that writes a value has the group `escaped` or `raw`. */
  tags: RegExp;
  /** What makes an escaping tag write its value as it is. */
  trusts?: RegExp;
  /** What may write values in ways that are not read here. */
  obscures: RegExp;
}

const SYNTAXES: Record<'ejs' | 'mustache' | 'jinja', Syntax> = {
  ejs: { tags: /<%(?:=(?<escaped>.*?)|-(?<raw>.*?)|.*?)%>/gs, obscures: /\binclude\b|__append/ },
  mustache: {
    tags: /\{\{~?(?:[{&](?<raw>[^{}]*)\}?~?|[#/^!][^{}]*|(?<escaped>[^{}]*))\}\}/g,
    obscures: /\{\{~?(?:[>=]|\s*\w+\s+[^\s}])/,
  },
  jinja: {
    tags: /\{\{(?<escaped>.*?)\}\}|\{%.*?%\}|\{#.*?#\}/gs,
    trusts: /\|\s*(?:safe|raw)\b/,
    obscures: /\{%-?\s*(?:include|extends|import|from|autoescape|filter|call)\b|\{%[^%]*\|\s*(?:safe|raw)\b/,
  },
};

/** The text from which an earlier call made the template that gives this result. */
export function templateOf(result: HeapObject | undefined): Value | undefined {
  const template = result?.parent;
  // Options can turn escaping off.
  return template?.made?.args.length === 1 ? template.made.args[0] : undefined;
}

/** The marks of the page. `made` is the template's text, where an earlier call compiled it. */
export function filledTemplate(
  machine: Machine,
  syntax: NonNullable<SanitizerRule['template']>,
  name: string,
  given: readonly Mark[],
  call: Call,
  made: Value | undefined,
): readonly Mark[] {
  if (syntax === 'braces' || syntax === 'sql' || syntax === 'pg_format') return filledFormat(syntax, name, call);
  const { tags, trusts, obscures } = SYNTAXES[syntax];
  const [template, ...contexts] = made ? [made, ...call.args] : call.args;
  const text = template ? skeletonOf(template) : HOLE;
  const doubted = given.map((mark) => withDefence(mark, mark.defence | hindering(['html']), name));
  // Options can turn escaping off.
  if (text.includes(HOLE) || contexts.length > 1 || (made && text.length === 0)) return doubted;

  let marks = obscures.test(text) ? doubted : sanitised(given, machine.rules.categories.mask(['html']), name);
  let [page, end] = ['', 0];
  for (const { 0: whole, index, groups } of text.matchAll(tags)) {
    page += text.slice(end, index);
    end = index + whole.length;
    const code = groups?.raw ?? groups?.escaped;
    if (code === undefined) continue;
    const isRaw = groups?.raw !== undefined || trusts?.test(code) === true;
    const written = variablesIn(code, contexts[0], call) ?? doubted;
    const escaped = isRaw ? written : written.map((mark) => withDefence(mark, mark.defence | ESCAPED, name));
    marks = joinMarks(marks, placed(escaped, page, text.slice(end)));
    page += HOLE;
  }
  return marks;
}

const ESCAPED = asEntities('<>&"\'');

/** The marks of the variables that the code names, or nothing if it starts with one that was not passed. */
function variablesIn(code: string, context: Value | undefined, call: Call): readonly Mark[] | undefined {
  const [made] = objectsOf(context);
  // Django wraps its variables in a `Context`.
  const [map] = made?.form === 'library' ? objectsOf(made.made?.args[0]) : [made];
  let marks = NO_MARKS;
  for (const [position, [name = '']] of [...code.matchAll(/(?<![.\w])[a-zA-Z_]\w*/g)].entries()) {
    const value = call.named.get(name) ?? (map && read(map, name));
    const own = value ? deepMarks(value) : !map && context ? derived(context.marks, name) : undefined;
    if (!own && position === 0) return undefined;
    marks = joinMarks(marks, derived(own ?? NO_MARKS, 'written', TRAIT.text));
  }
  return marks;
}
