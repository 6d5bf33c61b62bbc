import { setImmediate as nextTurn } from 'node:timers/promises';
import { sha256 } from '../../core/hash.js';
import type { Cache } from '../../store/cache.js';
import type { Embedder } from './embedder.js';

const CACHE_SPACE = 'vectors-1';
const BATCH_SIZE = 32;

/** Unit vectors from one model. Those of tools are cached by content hash; those of queries are not kept. */
export class Vectors {
  /** Indexing takes turns, so that a catalogue which changes while it is indexed pays for each tool once. */
  private turn: Promise<unknown> = Promise.resolve();
  private closed = false;

  constructor(
    private readonly embedder: Embedder,
    private readonly cache?: Cache,
  ) {}

  ofPassages(passages: readonly string[]): Promise<Float32Array[]> {
    const vectors = this.turn.then(() => this.index(passages.map((passage) => this.reword(passage))));
    this.turn = vectors.catch(() => {});
    return vectors;
  }

  /** As the model reads it. */
  reword(text: string): string {
    return this.embedder.reword?.(text) ?? text;
  }

  /** The cosine of `query` with each of `rows`. */
  async similarities(query: string, rows: readonly Float32Array[]): Promise<Float32Array> {
    const [raw = new Float32Array()] = await this.embedder.embed([this.reword(query)], 'query');
    const vector = unit(raw);
    return Float32Array.from(rows, (row) => {
      if (row.length !== vector.length) throw new Error(`${this.embedder.id} changed the length of its vectors`);
      let sum = 0;
      for (let index = 0; index < row.length; index++) sum += (row[index] ?? 0) * (vector[index] ?? 0);
      return sum;
    });
  }

  /** Stops indexing after the batch in hand. */
  close(): void {
    this.closed = true;
  }

  private async index(passages: readonly string[]): Promise<Float32Array[]> {
    const known = new Map<string, Float32Array>();
    const keyOf = (passage: string): string => sha256(`${this.embedder.id}\n${passage}`);
    const missing: string[] = [];
    for (const passage of new Set(passages)) {
      const bytes = this.cache?.get(CACHE_SPACE, keyOf(passage));
      if (bytes) known.set(passage, new Float32Array(Uint8Array.from(bytes).buffer));
      else missing.push(passage);
    }
    for (let start = 0; start < missing.length; start += BATCH_SIZE) {
      if (this.closed) throw new Error('indexing was stopped');
      const batch = missing.slice(start, start + BATCH_SIZE);
      const vectors = await this.embedder.embed(batch, 'passage');
      batch.forEach((passage, index) => {
        const vector = unit(vectors[index] ?? new Float32Array());
        known.set(passage, vector);
        this.cache?.put(CACHE_SPACE, keyOf(passage), new Uint8Array(vector.buffer));
      });
      await nextTurn();
    }
    return passages.map((passage) => known.get(passage) ?? new Float32Array());
  }
}

function unit(vector: Float32Array): Float32Array {
  const length = Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0)) || 1;
  return vector.map((value) => value / length);
}
