// With no router, a web server runs the file that the address names.

import type { DeclaredEntry, DeclaringFile } from '../../../contract/language.js';
import type { Expr, FileIR, FunctionIR } from '../../../ir/ir.js';
import { constantText, lastName, walkStatements } from '../../../ir/walk.js';
import { isProductFile } from '../../../names/paths.js';
import { remembering } from '../../../names/words.js';
import type { Declared, Framework, SourceFile } from '../../../wiring/framework.js';
import { resolveImport } from '../imports.js';

const REQUEST = /^(_GET|_POST|_REQUEST|_COOKIE|_FILES|php\.input|filter_input|getallheaders)$/;
const DOCUMENT_ROOT = /^(.*\/)?(public|public_html|htdocs|www|wwwroot|webroot)\//;
const INCLUDE = /^(require|include)(_once)?$/;
const NOT_SERVED = /\.(blade\.php|inc|ctp|module|install|theme)$|(^|\/)(routes|config|vendor)\//i;

export function scriptEntries({ path, ir }: DeclaringFile): DeclaredEntry[] {
  const [script] = ir.functions;
  if (!script || NOT_SERVED.test(path)) return [];
  const uses = usesOf(script);
  // WordPress's files refuse to run unless WordPress has loaded them.
  if (uses.needsHost) return [];
  const builtFromParts = uses.includes && /(^|\/)index\.php$/i.test(path) && uses.names.size > 1;
  if (!uses.readsRequest && !builtFromParts && !callsReader(uses.names, ir)) return [];
  return [entryOf(path, script)];
}

/** A page may leave all reading of the request to the files that it includes. */
export const includingScripts: Framework = {
  revise(entries, { files, project }) {
    const topOf = remembering((path: string) => {
      const script = files.get(path)?.ir.functions[0];
      const uses = script && usesOf(script);
      const targets = uses?.included.map((name) => resolveImport(name, path, project)) ?? [];
      return { uses, included: targets.flatMap((target) => (target && 'file' in target ? target.file : [])) };
    });
    const readersIn = remembering((path: string) =>
      (files.get(path)?.ir.functions ?? [])
        .filter((each) => each.name && usesOf(each).readsRequest)
        .map(({ name }) => name),
    );
    const isPage = ({ path, facts }: SourceFile): boolean => {
      const { uses, included } = topOf(path);
      if (!uses || uses.needsHost) return false;
      const onlyDefines = facts.functions.length > 1 && [...uses.names].every((name) => INCLUDE.test(name));
      if (onlyDefines) return false;
      const reached = new Set(included);
      for (const file of reached) {
        const top = topOf(file);
        if (top.uses?.readsRequest || readersIn(file).some((name) => uses.names.has(name) || top.uses?.names.has(name)))
          return true;
        for (const next of top.included) reached.add(next);
      }
      return false;
    };
    const served = new Set(entries.map(({ file }) => file));
    const pages = [...files.values()].filter((file) => !served.has(file.path) && mayBePage(file) && isPage(file));
    return [
      ...entries,
      ...pages.map(({ path, ir }): Declared => ({ ...entryOf(path, ir.functions[0] as FunctionIR), file: path })),
    ];
  },
};

function mayBePage({ path, facts }: SourceFile): boolean {
  const includes = facts.functions[0]?.callees?.some((name) => INCLUDE.test(name)) ?? false;
  return includes && facts.classes.length === 0 && !NOT_SERVED.test(path) && isProductFile(path);
}

function entryOf(path: string, { at }: FunctionIR): Omit<Declared, 'file'> {
  const address = path.replace(DOCUMENT_ROOT, '');
  return { type: 'http', framework: 'php', method: 'ANY', path: [address], at, function: 0, bindings: [] };
}

function callsReader(names: Set<string>, ir: FileIR): boolean {
  return ir.functions.some(
    (candidate) => candidate.name !== '' && names.has(candidate.name) && usesOf(candidate).readsRequest,
  );
}

function usesOf({ body }: FunctionIR): {
  readsRequest: boolean;
  includes: boolean;
  /** The paths, or ends of paths, that are written out. */
  included: string[];
  needsHost: boolean;
  names: Set<string>;
} {
  const uses = {
    readsRequest: false,
    includes: false,
    included: [] as string[],
    needsHost: false,
    names: new Set<string>(),
  };
  const texts = new Map<string, string | undefined>();
  const textOf = (expr: Expr): string | undefined => (expr.kind === 'name' ? texts.get(expr.name) : constantText(expr));
  walkStatements(body, {
    expr(expr) {
      if (expr.kind === 'assign' && expr.target.kind === 'name') texts.set(expr.target.name, textOf(expr.value));
      if (expr.kind === 'symbol' && REQUEST.test(expr.name)) uses.readsRequest = true;
      if (expr.kind === 'member' && /^(headers|QUERY_STRING|REQUEST_URI|PHP_SELF)$/.test(expr.name)) {
        uses.readsRequest ||= lastName(expr.object) === '_SERVER';
      }
      if (expr.kind === 'builtin' && expr.operation === 'include') {
        uses.includes = true;
        uses.included.push(...expr.args.flatMap((name) => textOf(name) ?? []));
      }
      if (expr.kind !== 'call') return;
      const name = lastName(expr.callee);
      uses.names.add(name);
      if (name === 'defined' && /^(ABSPATH|WPINC|BASEPATH|_JEXEC)$/.test(constantText(expr.args[0]?.value) ?? ''))
        uses.needsHost = true;
    },
  });
  return uses;
}
