// The expressions of JSP and of Thymeleaf, reduced to what they can print: text that is valid in Java and JavaScript.
import { MAX_TEMPLATE_BRACKETS } from '../limits.js';

const TOKEN = /'(?:[^'\\]|\\.)*'?|"(?:[^"\\]|\\.)*"?|[#@]?[A-Za-z_]\w*(?::\w+(?=\())?|\?[.:]|[=!<>]=|&&|\|\||\S/g;
const TESTS = new Set('== != <= >= < > ! && || eq ne lt gt le ge and or not empty instanceof matches'.split(' '));
const HARMLESS_CALL = /^(length|size|count\w*|indexOf|contains\w*|is[A-Z]\w*|has[A-Z]\w*|startsWith|endsWith)$/;
const ESCAPING_CALL = /escape|encode|^for(Html|Uri|JavaScript|Xml)|sanitize/i;
const RESERVED =
  /^(class|new|default|package|case|int|long|char|public|private|static|final|function|var|in|null|true|false)$/;

/** A sum of the variables whose text can come out. A test gives only true or false, so its operands are left out. */
export function printedValues(expression: string, variable = (name: string): string => name): string {
  const tokens = (expression.match(TOKEN) ?? [])
    .map((token, index, all) => (all[index - 1]?.endsWith('.') ? token : variable(token)))
    .reverse();
  return sum(readGroup(tokens, 0));
}

function sum(parts: string[]): string {
  return parts.length > 0 ? parts.join(' + ') : '""';
}

/** Consumes tokens up to the bracket that closes the group. */
function readGroup(tokens: string[], depth: number): string[] {
  const printed: string[] = [];
  let operands: string[] = [];
  let isTest = false;
  const finish = (keep: boolean): void => {
    if (keep && !isTest) for (const operand of operands) printed.push(operand);
    operands = [];
    isTest = false;
  };
  for (let token = tokens.pop(); token !== undefined && !')]}'.includes(token); token = tokens.pop()) {
    if (token === '?') finish(false);
    else if (token === ':' || token === '?:' || token === ',') finish(true);
    else if (TESTS.has(token)) isTest = true;
    else if (depth > MAX_TEMPLATE_BRACKETS) continue;
    else if ('([{'.includes(token)) operands.push(...readGroup(tokens, depth + 1));
    else if (/^[#@$]?[A-Za-z_]/.test(token)) operands.push(...readPath(token, tokens, depth));
  }
  finish(true);
  return printed;
}

function readPath(first: string, tokens: string[], depth: number): string[] {
  let name = first.slice(first.indexOf(':') + 1);
  let path = /^[#@]|:/.test(first) || RESERVED.test(first) ? undefined : first;
  let owner: string | undefined;
  for (let next = tokens.at(-1); next !== undefined; next = tokens.at(-1)) {
    if (next === '.' || next === '?.') {
      tokens.pop();
      name = tokens.pop() ?? '';
      owner = path;
      if (path && /^[A-Za-z_]\w*$/.test(name) && !RESERVED.test(name)) path = `${path}.${name}`;
    } else if (next === '[') {
      tokens.pop();
      const key = /^['"](\w+)['"]$/.exec(tokens.at(-1) ?? '')?.[1];
      const index = sum(readGroup(tokens, depth + 1));
      if (path) path = `${path}[${key ? `"${key}"` : index === '""' ? '0' : index}]`;
    } else if (next === '(') {
      tokens.pop();
      const args = readGroup(tokens, depth + 1);
      if (HARMLESS_CALL.test(name)) path = undefined;
      else if (ESCAPING_CALL.test(name)) path = `__escape(${sum(args)})`;
      else path = owner && path ? `${path}(${args.join(', ')})` : `(${sum(args)})`;
    } else break;
  }
  return path ? [path] : [];
}
