import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Tinypool } from 'tinypool';
import { messageOf } from '../../../core/errors.js';
import type { Embedder } from '../embedder.js';
import { inEnglish } from '../glossary.js';
import { type Dictionary, readDictionary } from './dictionary.js';
import { DICTIONARY, INSTALL_COMMAND, MODEL, REVISION } from './parts.js';
import type { EmbeddingJob } from './worker.js';

/** After this long without a search, the model gives its memory back. */
const IDLE_MS = 600_000;

/** The model reads only English, so Chinese is put into English word by word first. */
export function standardEmbedder(folder: string): Embedder {
  let pool: Promise<Tinypool> | undefined;
  let dictionary: Dictionary | undefined;
  const broken = (error: unknown): Error =>
    new Error(
      `the search model cannot be used (${messageOf(error).split('\n')[0]}). To mend it, run: ${INSTALL_COMMAND}`,
    );
  const lookUp = (word: string): string | undefined => {
    try {
      dictionary ??= readDictionary(readFileSync(join(folder, DICTIONARY), 'utf8'));
    } catch (error) {
      throw broken(error);
    }
    return dictionary.get(word);
  };
  return {
    id: `${MODEL}@${REVISION}`,
    reword: (text) => inEnglish(text, lookUp),
    async embed(texts) {
      pool ??= startPool();
      const threads = await pool;
      const vectors: Float32Array[] = [];
      try {
        // One at a time: with quantised weights, a text's vector would depend on the rest of its batch.
        for (const text of texts) vectors.push(await threads.run({ folder, text } satisfies EmbeddingJob));
      } catch (error) {
        throw broken(error);
      }
      return vectors;
    },
  };
}

async function startPool(): Promise<Tinypool> {
  const { Tinypool } = await import('tinypool');
  const filename = new URL('worker.js', import.meta.url).href;
  const pool = new Tinypool({ filename, minThreads: 0, maxThreads: 1, idleTimeout: IDLE_MS });
  // A thread that dies fails its own job, and the next job starts another.
  return pool.on('error', () => {});
}
