import { ProbativeError } from '../../core/errors.js';
import { ExactNumber } from '../../core/exact-json.js';
import { isInside } from '../../core/files.js';
import type { Tool } from '../../core/tool.js';
import type { CatalogueTool } from '../../tools/catalogue.js';
import { matchesPattern } from '../../tools/policy.js';
import { absolutePath, realPathOf } from './reach.js';

/** Lets calls with side effects run unasked. In the name and in each argument's pattern, `*` stands for any text. */
export interface StandingRule {
  tool: string;
  arguments?: Readonly<Record<string, string>>;
}

/** Reads `TOOL` or `TOOL:ARGUMENT=PATTERN,ARGUMENT=PATTERN`. */
export function parseRule(text: string): StandingRule {
  const [, tool, conditions] = /^([\w*.-]+)(?::([\w-]+=.*))?$/s.exec(text.trim()) ?? [];
  if (!tool) {
    const fix = 'Write TOOL or TOOL:ARGUMENT=PATTERN, such as files__write_file:path=out/*.';
    throw new ProbativeError('bad_rule', `"${text}" is not a rule.`, fix);
  }
  const pairs = conditions
    ?.split(/,(?=[\w-]+=)/)
    .map((pair) => [pair.slice(0, pair.indexOf('=')), pair.slice(pair.indexOf('=') + 1)]);
  return pairs ? { tool, arguments: Object.fromEntries(pairs) } : { tool };
}

/** Whether a rule, or `"permission": "allow"` in the user's MCP file, covers this call. */
export function isAllowed(
  tool: Tool,
  input: Record<string, unknown>,
  rules: readonly StandingRule[],
  root = '.',
): boolean {
  if ((tool as Partial<CatalogueTool>).permission === 'allow') return true;
  return rules.some(
    (rule) =>
      matchesPattern(rule.tool, tool.name) &&
      Object.entries(rule.arguments ?? {}).every(
        ([name, pattern]) => matchesArgument(pattern, input[name]) && staysInFolder(pattern, String(input[name]), root),
      ),
  );
}

/** Whether a rule spells out the whole call. Only then has the user seen all that it may reach. */
export function isSpeltOut(tool: Tool, input: Record<string, unknown>, rules: readonly StandingRule[]): boolean {
  return rules.some(
    ({ tool: name, arguments: values = {} }) =>
      name === tool.name &&
      Object.keys({ ...values, ...input }).every(
        (key) => !values[key]?.includes('*') && matchesArgument(values[key] ?? '', input[key]),
      ),
  );
}

function matchesArgument(pattern: string, value: unknown): boolean {
  if (value === undefined || (typeof value === 'object' && !(value instanceof ExactNumber))) return false;
  // `out/*` must not cover `out/../secrets`.
  return (
    pattern === value || (!/(?:^|[/\\])\.\.(?:$|[/\\])/.test(String(value)) && matchesPattern(pattern, String(value)))
  );
}

/** Nor may it cover what a link inside `out` leads to. */
function staysInFolder(pattern: string, path: string, root: string): boolean {
  const folder = /^([^*]*[/\\])[^/\\]*\*/.exec(pattern)?.[1];
  if (folder === undefined) return true;
  try {
    return isInside(realPathOf(absolutePath(folder, root)), realPathOf(absolutePath(path, root)));
  } catch {
    return false;
  }
}
