import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import type { SgNode } from '@ast-grep/wasm';
import { z } from 'zod';
import { messageOf, ProbativeError } from '../../core/errors.js';
import { defineTool, type Tool } from '../../core/tool.js';
import { otherLanguageOf } from '../names/source-kinds.js';
import { grammarOf, grammarPath } from '../syntax/grammars.js';
import { withTree } from '../syntax/runtime.js';
import { MAX_PATTERN_CHARACTERS } from './limits.js';
import { MATCH_LIMIT, searchFiles } from './search.js';
import { SELECTION, selectFiles, type Workspace } from './workspace.js';

type AstGrep = typeof import('@ast-grep/wasm');
declare const WebAssembly: {
  instantiate(bytes: Uint8Array, imports: object): Promise<{ instance: { exports: { __wbindgen_start(): void } } }>;
};

const require = createRequire(import.meta.url);
/** In these, `$` cannot start a name, or starts a variable. A letter stands in for it inside patterns. */
const NEEDS_STAND_IN = /python|go|php|ruby|rust|c-sharp/;
const STAND_IN = 'µ';
const NOT_VALID = { reason: 'the pattern is not valid in that language' };
const registered = new Map<string, Promise<void>>();
let library: Promise<AstGrep> | undefined;

export function astGrepTool(workspace: Workspace): Tool {
  return defineTool({
    name: 'ast_grep',
    description:
      'Find code by its structure, never in comments or strings. The pattern is code in which $X stands for one ' +
      'node and $$$ for any number, such as `$DB.query($$$)`.',
    readOnly: true,
    input: z.object({ pattern: z.string().min(1).max(MAX_PATTERN_CHARACTERS), ...SELECTION, limit: MATCH_LIMIT }),
    async run({ pattern, limit, ...selection }, context) {
      const selected = selectFiles(workspace, selection);
      const files = selected.files.filter((path) => grammarOf(path));
      const unparsed = selected.files.filter((path) => !grammarOf(path) && otherLanguageOf(path));
      const skipped = [...selected.skipped, ...unparsed.map((path) => ({ path, reason: 'no grammar, so use grep' }))];
      // A pattern need only be valid in one of the project's languages.
      const refusals = new Map<string, string>();
      const result = await searchFiles(
        workspace,
        { ...selected, files, skipped },
        { ...context, limit },
        async (path, shown) => {
          const grammar = grammarOf(path) ?? '';
          if (refusals.has(grammar)) return NOT_VALID;
          // The parser inside ast-grep has no limits, and does not survive a file that ours gives up on.
          if ('failure' in (await withTree(grammar, shown, () => {}))) return { reason: 'not parsed, so use grep' };
          const astGrep = await loadWith(grammar);
          try {
            return findIn(astGrep, grammar, pattern, shown);
          } catch (error) {
            refusals.set(grammar, messageOf(error));
            return NOT_VALID;
          }
        },
      );
      if (files.length === 0 || files.some((path) => !refusals.has(grammarOf(path) ?? ''))) return result;
      const [reason] = refusals.values();
      throw new ProbativeError('bad_pattern', `${reason}`, 'Write the pattern as one whole expression or statement.');
    },
  });
}

function findIn(astGrep: AstGrep, language: string, pattern: string, text: string): number[] {
  const tree = astGrep.parse(language, text);
  const root = tree.root();
  try {
    const nodes = root.findAll(matcherFor(astGrep, language, pattern));
    return nodes.map((node) => {
      const { line } = node.range().start;
      node.free();
      return line + 1;
    });
  } finally {
    root.free();
    tree.free();
  }
}

/** Alone, PHP reads a pattern as page text, and Go reads a call as a conversion. Both need it inside a body. */
function matcherFor(astGrep: AstGrep, language: string, pattern: string): string | object {
  const code = pattern.trim().replace(/;$/, '');
  const context = language === 'php' ? `<?php ${code};` : language === 'go' && `func _() { ${code} }`;
  if (!context) return pattern;
  const withStandIns = (text: string): string => text.replace(/\$(?=[$A-Z_]|\W|$)/g, STAND_IN);
  const tree = astGrep.parse(language, withStandIns(context));
  const wanted = withStandIns(code);
  let selector: string | undefined;
  for (let node: SgNode | undefined = tree.root(); node; ) {
    if (node.text().replace(/;$/, '') === wanted) selector = node.kind();
    node = node.namedChildren().find((child) => child.text().includes(wanted));
  }
  tree.free();
  return selector ? { rule: { pattern: { context, selector } } } : pattern;
}

async function loadWith(name: string): Promise<AstGrep> {
  library ??= instantiate();
  const astGrep = await library;
  if (!registered.has(name)) {
    const language = { libraryPath: grammarPath(name), expandoChar: NEEDS_STAND_IN.test(name) ? STAND_IN : '$' };
    registered.set(name, astGrep.registerDynamicLanguage({ [name]: language }));
  }
  await registered.get(name);
  return astGrep;
}

/** The package's entry imports a .wasm file, which Node 20 refuses, so we join its two halves here. */
async function instantiate(): Promise<AstGrep> {
  const bindings = (await import(pathToFileURL(require.resolve('@ast-grep/wasm/wasm_bg.js')).href)) as AstGrep & {
    __wbg_set_wasm(exports: object): void;
  };
  const bytes = await readFile(require.resolve('@ast-grep/wasm/wasm_bg.wasm'));
  const { instance } = await WebAssembly.instantiate(bytes, { './wasm_bg.js': bindings });
  bindings.__wbg_set_wasm(instance.exports);
  instance.exports.__wbindgen_start();
  await bindings.initializeTreeSitter();
  return bindings;
}
