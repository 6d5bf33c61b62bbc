// With no router, a web server runs the file that the address names.

import type { DeclaredEntry, DeclaringFile } from '../../../contract/language.js';
import type { FileIR, FunctionIR } from '../../../ir/ir.js';
import { constantText, lastName, walkStatements } from '../../../ir/walk.js';

const REQUEST = /^(_GET|_POST|_REQUEST|_COOKIE|_FILES|php\.input|filter_input|getallheaders)$/;
const DOCUMENT_ROOT = /^(.*\/)?(public|public_html|htdocs|www|wwwroot|webroot)\//;
const NOT_SERVED = /\.(blade\.php|inc|ctp|module|install|theme)$|(^|\/)(routes|config|vendor)\//i;

export function scriptEntries({ path, ir }: DeclaringFile): DeclaredEntry[] {
  const [script] = ir.functions;
  if (!script || NOT_SERVED.test(path)) return [];
  const uses = usesOf(script);
  // WordPress's files refuse to run unless WordPress has loaded them.
  if (uses.needsHost) return [];
  const builtFromParts = uses.includes && /(^|\/)index\.php$/i.test(path) && uses.names.size > 1;
  if (!uses.readsRequest && !builtFromParts && !callsReader(uses.names, ir)) return [];
  const address = path.replace(DOCUMENT_ROOT, '');
  return [{ type: 'http', framework: 'php', method: 'ANY', path: [address], at: script.at, function: 0, bindings: [] }];
}

function callsReader(names: Set<string>, ir: FileIR): boolean {
  return ir.functions.some(
    (candidate) => candidate.name !== '' && names.has(candidate.name) && usesOf(candidate).readsRequest,
  );
}

function usesOf({ body }: FunctionIR): {
  readsRequest: boolean;
  includes: boolean;
  needsHost: boolean;
  names: Set<string>;
} {
  const uses = { readsRequest: false, includes: false, needsHost: false, names: new Set<string>() };
  walkStatements(body, {
    expr(expr) {
      if (expr.kind === 'symbol' && REQUEST.test(expr.name)) uses.readsRequest = true;
      if (expr.kind === 'member' && /^(headers|QUERY_STRING|REQUEST_URI|PHP_SELF)$/.test(expr.name)) {
        uses.readsRequest ||= lastName(expr.object) === '_SERVER';
      }
      if (expr.kind === 'builtin' && expr.operation === 'include') uses.includes = true;
      if (expr.kind !== 'call') return;
      const name = lastName(expr.callee);
      uses.names.add(name);
      if (name === 'defined' && /^(ABSPATH|WPINC|BASEPATH|_JEXEC)$/.test(constantText(expr.args[0]?.value) ?? ''))
        uses.needsHost = true;
    },
  });
  return uses;
}
