import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../core/errors.js';
import type { Tool } from '../core/tool.js';
import { MAX_QUERY_LENGTH, VECTOR_WAIT_MS } from './limits.js';
import { joinName, nearestNames } from './names.js';
import { wordEvidence } from './search/evidence.js';
import { type Fields, fieldsOf, passageOf } from './search/fields.js';
import { LexicalIndex } from './search/lexical.js';
import { best, fuse } from './search/ranking.js';
import type { Vectors } from './search/vectors.js';

export interface CatalogueTool extends Tool {
  /** The server, or in-process set, that offers it. */
  domain: string;
  /** Its name there. `name` is the one that a model uses. */
  ownName: string;
  /** What the user set, if anything. A denied tool is in no catalogue. */
  permission?: 'allow' | 'ask';
  /** Its definition is not the accepted one. A `held` tool shows the accepted one, and cannot be called. */
  changed?: 'held' | 'shown';
  /** The rest of an MCP definition, such as `title`, `annotations` and `outputSchema`. */
  details?: Record<string, unknown>;
}

export interface Hit {
  tool: CatalogueTool;
  /** Comparable within one search only. */
  score: number;
}

export interface SearchResult {
  hits: Hit[];
  mode: 'lexical' | 'hybrid';
  /** Why the search was lexical although there is a model. */
  note?: string;
}

/** A fixed set of tools, with search. Its indexes are built on first use. */
export class Catalogue {
  readonly tools: readonly CatalogueTool[];
  private readonly byName = new Map<string, CatalogueTool>();
  private readonly byPlainName = new Map<string, number[]>();
  private fields: Fields[] | undefined;
  private lexical: LexicalIndex | undefined;
  private indexing: { rows: Promise<Float32Array[]>; patience: Promise<undefined> } | undefined;

  /** Plain tools keep their names and belong to no domain. Without `vectors`, search is lexical. */
  constructor(
    tools: readonly (Tool | CatalogueTool)[],
    readonly vectors?: Vectors,
  ) {
    this.tools = tools.map((tool) => ('ownName' in tool ? tool : { ...tool, domain: '', ownName: tool.name }));
    // A name that had to be changed also answers to `SERVER__TOOL` as it was spelt, unless that is a real name.
    for (const tool of this.tools) this.byName.set(joinName({ prefix: tool.domain, name: tool.ownName }), tool);
    this.tools.forEach((tool, index) => {
      this.byName.set(tool.name, tool);
      for (const name of new Set([tool.name.toLowerCase(), tool.ownName.toLowerCase()])) {
        this.byPlainName.set(name, [...(this.byPlainName.get(name) ?? []), index]);
      }
    });
  }

  get(name: string): CatalogueTool | undefined {
    return this.byName.get(name);
  }

  /** Real names for a made-up one: those spelt like it, then those that its words describe. */
  nearest(name: string, limit = 3): string[] {
    const spelt = nearestNames(
      name,
      this.tools.map((tool) => tool.name),
      limit,
    );
    const described = this.searchLexical(name, limit).map((hit) => hit.tool.name);
    return [...new Set([...spelt, ...described])].slice(0, limit);
  }

  /** By words and, where there is a model, by meaning. A model that fails leaves the search lexical. */
  async search(query: string, limit = 5, among?: ReadonlySet<CatalogueTool>): Promise<SearchResult> {
    if (!this.vectors) return { hits: this.searchLexical(query, limit, among), mode: 'lexical' };
    let note = 'the tools are still being indexed';
    try {
      const indexing = this.indexVectors();
      const rows = await Promise.race([indexing, this.indexing?.patience]);
      if (rows) {
        const text = query.slice(0, MAX_QUERY_LENGTH);
        const similarities = await this.vectors.similarities(text, rows);
        const scores = fuse(wordEvidence(this.words, text, this.vectors.reword(text)), similarities);
        return { hits: this.hits(query, scores, limit, Number.NEGATIVE_INFINITY, among), mode: 'hybrid' };
      }
    } catch (error) {
      note = messageOf(error);
    }
    return { hits: this.searchLexical(query, limit, among), mode: 'lexical', note };
  }

  searchLexical(query: string, limit = 5, among?: ReadonlySet<CatalogueTool>): Hit[] {
    const { scores } = wordEvidence(this.words, query.slice(0, MAX_QUERY_LENGTH));
    return this.hits(query, scores, limit, 0, among);
  }

  /** Starts embedding the tools, once. After a failure, the next search tries again. */
  indexVectors(): Promise<Float32Array[]> {
    if (!this.vectors) return Promise.resolve([]);
    if (!this.indexing) {
      const rows = this.vectors.ofPassages(this.allFields().map(passageOf));
      this.indexing = { rows, patience: delay(VECTOR_WAIT_MS, undefined, { ref: false }) };
      rows.catch(() => {
        this.indexing = undefined;
      });
    }
    return this.indexing.rows;
  }

  private allFields(): Fields[] {
    this.fields ??= this.tools.map(fieldsOf);
    return this.fields;
  }

  private get words(): LexicalIndex {
    this.lexical ??= new LexicalIndex(this.allFields());
    return this.lexical;
  }

  /** A query that is a tool's name puts that tool first. */
  private hits(
    query: string,
    scores: Float32Array,
    limit: number,
    floor: number,
    among?: ReadonlySet<CatalogueTool>,
  ): Hit[] {
    const named = this.byPlainName.get(query.trim().toLowerCase()) ?? [];
    const lead = named.length > 0 ? 1 + 2 * scores.reduce((most, score) => Math.max(most, Math.abs(score)), 0) : 0;
    for (const index of named) scores[index] = (scores[index] ?? 0) + lead;
    if (among) for (const [index, tool] of this.tools.entries()) if (!among.has(tool)) scores[index] = floor;
    return best(scores, limit, floor).flatMap((index) => {
      const tool = this.tools[index];
      return tool ? [{ tool, score: scores[index] ?? 0 }] : [];
    });
  }
}
