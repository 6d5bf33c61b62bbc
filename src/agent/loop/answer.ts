// Code's check of a final answer: each file, line and quote that it cites must be there.

import { pathInside, splitLines } from '../../code/files/reading.js';
import { otherLanguageOf } from '../../code/names/source-kinds.js';
import { maskSource } from '../../code/secrets/mask.js';
import type { Workspace } from '../../code/tools/workspace.js';
import { ProbativeError } from '../../core/errors.js';
import { truncate } from '../../core/escape.js';
import { parseJson } from '../../core/json.js';
import { citationsIn, type FileCitation } from '../claims/citations.js';
import { findFault } from '../claims/quoted-lines.js';
import { MAX_FAULTS_NAMED } from '../limits.js';
import { isPathInScope } from '../tools/scope.js';
import type { Problem, Result } from './events.js';
import type { Run } from './run.js';

/** Any other dotted name that is no file here may be a host, an image or a member. */
const FILE_ENDING =
  /\.(?:[cm]?[jt]sx?|json|ya?ml|toml|ini|cfg|conf|env|xml|html?|css|md|txt|sql|properties|gradle|tf|erb|ejs|jsp|lock|csv|log)$|file$/;
/** Software that is named like a file. A number after it is a version or a tag. */
const PRODUCT =
  /^(?:node|vue|next|nuxt|nest|react|angular|ember|backbone|express|koa|hapi|fastify|sails|meteor|svelte|solid|alpine|electron|three|d3|p5|chart|moment|day|video|pdf|auth|passport)\.js$/i;
/** Endings that no method has for a name, unlike `json`, `log` or `go`. */
const NO_METHOD = /\.(?:py|[cm]?[jt]sx?|php|java|cs|cpp|rb)$/;

export function checkAnswer(run: Run, answer: string): Problem | undefined {
  const { workspace } = run.options;
  if (!workspace) return undefined;
  const sources = new Sources(run, workspace);
  const faults = citationsIn(answer).flatMap((citation) => {
    const fault = sources.faultOf(citation);
    const { path, lines } = citation;
    const range = lines && `:${lines.first}${lines.last === lines.first ? '' : `-${lines.last}`}`;
    return fault ? [`${truncate(path, 200)}${range ?? ''} (${fault})`] : [];
  });
  if (faults.length === 0) return undefined;
  const named = [...new Set(faults)].slice(0, MAX_FAULTS_NAMED).join('; ');
  return { kind: 'miscited', detail: `The answer was not accepted, because it cites what is not there: ${named}.` };
}

/** The files of the root, and what the run's calls have shown of these and of others. */
class Sources {
  private listed: string[] | undefined;
  private shown: { result: Result; text: string }[] | undefined;
  private readonly lines = new Map<string, string[] | 'unread' | undefined>();

  constructor(
    private readonly run: Run,
    private readonly workspace: Workspace,
  ) {}

  faultOf(citation: FileCitation): string | undefined {
    const path = this.wholeName(citation.path.replaceAll('\\', '/').replace(/^\.\//, ''), citation.lead);
    const local = this.filesNamed(path);
    if (local.includes('unread')) return undefined;
    const faults = (local as string[][]).map((lines) => findFault(citation, lines));
    if (faults.includes(undefined)) return undefined;

    // The run may have changed the file since it read it, or have read another of that name through a server.
    const reads = this.results.filter(({ result }) => namesFile(result, path));
    const earlier = reads.map(({ result, text }) => faultInResult(citation, result, text, local.length > 0));
    if (earlier.includes(undefined)) return undefined;
    const [fault] = [...faults, ...earlier];
    if (fault) return fault;

    // Such as a line of a stack trace, or a file that the user spoke of.
    const mentions = [...this.run.state.requirements, ...this.results.map(({ text }) => text)];
    if (mentions.some((text) => text.includes(path)) || !looksLikeFile(path, citation)) return undefined;
    return 'no such file is among those that this task may read';
  }

  private get results(): { result: Result; text: string }[] {
    this.shown ??= [...this.run.state.results.values()]
      .filter(({ citable, status }) => citable && status === 'ok')
      .map((result) => ({ result, text: this.run.options.store.blobs.text(result.blob) }));
    return this.shown;
  }

  /** Prose does not show where a name such as `[id]/page.tsx` or 文件.py begins, but the files do. */
  private wholeName(path: string, lead = ''): string {
    this.listed ??= this.workspace.list().files;
    const names = this.listed.flatMap((file) => {
      if (!file.endsWith(path)) return [];
      const name = file.slice(file.lastIndexOf('/', file.length - path.length - 1) + 1);
      return (lead + path).endsWith(name) && this.linesOf(file) ? [name] : [];
    });
    return names.reduce((longest, name) => (name.length > longest.length ? name : longest), path);
  }

  /** An answer often gives only the end of a path. */
  private filesNamed(path: string): (string[] | 'unread')[] {
    const exact = this.linesOf(path);
    this.listed ??= this.workspace.list().files;
    const others = this.listed.filter((file) => file.endsWith(`/${path}`)).map((file) => this.linesOf(file));
    return [exact, ...others].filter((lines) => lines !== undefined);
  }

  private linesOf(path: string): string[] | 'unread' | undefined {
    if (!this.lines.has(path)) this.lines.set(path, this.read(path));
    return this.lines.get(path);
  }

  /** The verdict goes to the model, so it must tell nothing of a secret, or of a file outside the scope. */
  private read(path: string): string[] | 'unread' | undefined {
    const { scope } = this.run.options;
    if (scope?.paths && !isPathInScope(scope, path, this.workspace.root)) return undefined;
    try {
      const file = pathInside(this.workspace.root, path);
      return splitLines(this.run.mask(maskSource(file, this.workspace.text(file))));
    } catch (error) {
      return error instanceof ProbativeError && ['too_large', 'not_text'].includes(error.code) ? 'unread' : undefined;
    }
  }
}

function namesFile({ tool, input }: Result, path: string): boolean {
  if (['grep', 'ast_grep', 'list_files'].includes(tool)) return false;
  const names = Object.values(input).flatMap((value) => (typeof value === 'string' ? [value] : []));
  return names.some((name) => `/${name.replaceAll('\\', '/')}`.endsWith(`/${path.replace(/^\//, '')}`));
}

function faultInResult(citation: FileCitation, result: Result, text: string, isLocal: boolean): string | undefined {
  if (result.tool === 'read_file') {
    const lines = new Array<string>(Number(/ of (\d+)$/m.exec(text)?.[1] ?? 0)).fill('');
    // An empty row ends the file that `path` names.
    const [own = ''] = text.split('\n\n');
    for (const [, number, line = ''] of own.matchAll(/^(\d+): (.*)/gm)) lines[Number(number) - 1] = line;
    return findFault(citation, lines);
  }
  const isWhole = Object.keys(result.input).length === 1 && parseJson(text) === undefined;
  // A part of a file, or a file inside JSON, does not show which line is which.
  if (isWhole || isLocal) return findFault(citation, splitLines(text));
  return findFault({ ...citation, lines: undefined }, splitLines(text.replace(/\\[nrt]/g, ' ')));
}

function looksLikeFile(path: string, { lines, mayBeCall }: FileCitation): boolean {
  if (PRODUCT.test(path) || (mayBeCall && !path.includes('/') && !NO_METHOD.test(path))) return false;
  // With no line, any such name may be a product's.
  if (!lines && /^[\w-]+\.js$/.test(path)) return false;
  // A host's name may end as a file's does, and its port looks like a line.
  if (!path.includes('/') && /\..*\.\w{1,2}$|\.(?:sh|pl|cc|ml|[a-z])$/.test(path) && !/\.[jt]s$/.test(path))
    return false;
  return FILE_ENDING.test(path) || otherLanguageOf(path) !== undefined;
}
