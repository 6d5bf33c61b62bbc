// The ways in which code gives a setting its value: by assignment, as an option, or through a setter.
import type { Argument, AssignExpr, Expr, Position } from '../../ir/ir.js';
import { lineOf } from '../../ir/position.js';
import { constantText, dottedName, lastName, walkExpr } from '../../ir/walk.js';
import { MAX_OPTION_DEPTH } from '../limits.js';
import type { SourceCheck } from './source-check.js';
import { mayBeUnsafe, seenSetting, unsafeSetting } from './unsafe-settings.js';

const HEADER_LINE = /^(Access-Control-Allow-Origin): ?(\*)$/i;
const TAKES_NAME_AND_VALUE = /set|add|put|header|define|append|option/i;
const READS_ENVIRONMENT = /^(?:getenv|get|env|bool|config)$/;
const LIBRARY_CONSTANT = /^[A-Z]+_[A-Z]+$/;

export function checkAssignment(check: SourceCheck, { target, value, at }: AssignExpr, isTopLevel: boolean): void {
  // A plain variable sets nothing until it is passed on.
  const name = lastName(target);
  const isVariable = target.kind === 'name' && name !== name.toUpperCase();
  const within = (): string => {
    if ('object' in target) return dottedName(target.object);
    return isTopLevel && name === name.toUpperCase() ? 'module' : '';
  };
  if (!isVariable || value.kind !== 'constant') checkSetting(check, name, value, within, at);
}

export function checkArguments(check: SourceCheck, callee: Expr, args: readonly Argument[], at: Position): void {
  if (args.length === 0) return;
  const within = (): string => dottedName(callee);
  const earlier = check.notices.length;
  for (const { name, value } of args) checkSetting(check, name ?? '', value, within, at);
  if (lastName(callee) === 'run' && listensLocally(args))
    for (const notice of check.notices.slice(earlier)) if (notice.category === 'debug_mode') notice.confidence = 'low';
  const [last, before] = [args.at(-1) as Argument, args.at(-2)?.value];
  const called = lastName(callee);
  if (last.name !== undefined) return;
  if (!before) {
    if (mayBeUnsafe(called)) judge(check, called, last.value, 'object' in callee ? dottedName(callee.object) : '', at);
    const [, header, origin = ''] = (called === 'header' && HEADER_LINE.exec(constantText(last.value) ?? '')) || [];
    if (header) judge(check, header, { kind: 'constant', value: origin }, '', at);
    return;
  }
  const name = constantText(before) ?? lastName(before);
  if (mayBeUnsafe(name) && TAKES_NAME_AND_VALUE.test(called)) judge(check, name, last.value, called, at);
}

/** A development server takes requests only from its own machine, unless it is given another host. */
function listensLocally(args: readonly Argument[]): boolean {
  const host = args.find(({ name, value }) => name === 'host' || (!name && constantText(value)));
  return !host || /^(?:127\.|localhost$|::1$)/.test(constantText(host.value) ?? '');
}

export function checkSetting(
  check: SourceCheck,
  name: string,
  value: Expr,
  within: () => string,
  at: Position,
  depth = 0,
): void {
  if (name && mayBeUnsafe(name)) judge(check, name, value, within(), at);
  const options = value.kind === 'address' ? value.target : value.kind === 'typed' ? value.value : value;
  if (options.kind !== 'map') return;
  if (depth >= MAX_OPTION_DEPTH) {
    if (holdsSetting(options)) check.tooDeep.add(lineOf(at));
    return;
  }
  const inside = (): string => [within(), name, options.type && lastName(options.type)].filter(Boolean).join('.');
  for (const { key, value: inner } of options.entries)
    if (key) checkSetting(check, constantText(key) ?? lastName(key), inner, inside, at, depth + 1);
}

/** Deep data is common. Only a key that would have been judged makes it a blind spot. */
function holdsSetting(options: Expr): boolean {
  let holds = false;
  walkExpr(options, {
    expr(expr) {
      if (expr.kind === 'map')
        holds ||= expr.entries.some(({ key }) => key && mayBeUnsafe(constantText(key) ?? lastName(key)));
    },
  });
  return holds;
}

function judge(check: SourceCheck, name: string, value: Expr, within: string, at: Position): void {
  const values = textsOf(check, value);
  const seen = seenSetting(name, values, within, literalsOf(value));
  if (seen) check.settings.push({ ...seen, line: check.lineWith(at, name) });
  const setting = unsafeSetting(name, values, within);
  if (!setting) return;
  const { category, confidence, cwe } = setting;
  const shown = values.find((text) => setting.value.test(text));
  check.report(at, { category, confidence, cwe, note: `${name} is ${shown}` }, name);
}

/** As JSON, since the text `'false'` is true. Empty for whatever is computed. */
function literalsOf(value: Expr): string[] {
  if (value.kind === 'typed') return literalsOf(value.value);
  if (value.kind === 'list') return value.items.flatMap((item) => literalsOf(item.value));
  if (value.kind === 'constant') return [JSON.stringify(value.value) ?? ''];
  const name = value.kind === 'call' ? '' : lastName(value);
  return [LIBRARY_CONSTANT.test(name) ? name : ''];
}

function textsOf(check: SourceCheck, value: Expr): string[] {
  switch (value.kind) {
    case 'constant':
      return [String(value.value)];
    case 'list':
      return value.items.flatMap((item) => (item.value.kind === 'constant' ? [String(item.value.value)] : []));
    case 'typed':
      return textsOf(check, value.value);
    case 'function': {
      const [only, more] = check.ir.functions[value.index]?.body ?? [];
      const result = only?.kind === 'return' && !more ? only.value : undefined;
      return result?.kind === 'constant' && result.value === true ? ['always true'] : [];
    }
    case 'call': {
      const name = lastName(value.callee);
      const given = /^(?:of|asList|singletonList)$/.test(name) ? value.args : [];
      // What holds when the environment says nothing is what a hurried deployment gets.
      const fallback =
        READS_ENVIRONMENT.test(name) && /^[A-Z_]+$/.test(constantText(value.args[0]?.value) ?? '')
          ? value.args.slice(1, 2)
          : [];
      return [name, ...[...given, ...fallback].flatMap((argument) => textsOf(check, argument.value))];
    }
    default:
      // Only a library's constant says what it is. A variable may hold anything.
      return /^[A-Z]/.test(lastName(value)) ? [lastName(value)] : [];
  }
}
