import { existsSync, readdirSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { messageOf, ProbativeError } from '../../core/errors.js';
import { probativeHome } from '../../core/home.js';
import { fetchByProxy } from '../../core/proxy.js';
import { EMBEDDING_REQUEST_MS } from '../limits.js';
import { standardEmbedder } from './standard/embedder.js';
import { INSTALL_COMMAND, isStandardInstalled, STANDARD, standardFolder } from './standard/parts.js';

export interface Embedder {
  /** Differs wherever the vectors may, because they are cached under it. */
  id: string;
  /** A text in words that the model can read. It is applied before `embed`, and before the cache is asked. */
  reword?(text: string): string;
  embed(texts: readonly string[], role: 'query' | 'passage'): Promise<Float32Array[]>;
}

const RUNTIME = '@huggingface/transformers';

/** The model that `--embeddings` means, if any. Where it is not given, that is the standard one once it is installed. */
export function chosenModel(given: string | undefined, home: string): string | undefined {
  if (given === undefined) return isStandardInstalled(home) ? STANDARD : undefined;
  return given.toLowerCase() === 'off' ? undefined : given;
}

/**
 * `model` is `standard`, a Hugging Face name, a folder, or `URL#MODEL` for an OpenAI-compatible endpoint. It loads on
 * first use.
 */
export function openEmbedder(model: string, home: string = probativeHome()): Embedder {
  if (model === STANDARD) {
    if (isStandardInstalled(home)) return standardEmbedder(standardFolder(home));
    throw new ProbativeError('runtime_missing', 'Search by meaning is not installed.', `Run: ${INSTALL_COMMAND}`);
  }
  return /^https?:\/\//i.test(model) ? endpointEmbedder(model) : localEmbedder(model);
}

const endpointReply = z.object({
  data: z.array(z.object({ index: z.number().optional(), embedding: z.array(z.number()).min(1) })),
});

function endpointEmbedder(address: string): Embedder {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const model = url?.hash.slice(1);
  if (!url || !model || url.password) {
    const fix = 'Write it as http://localhost:11434/v1#MODEL, and put any key in PROBATIVE_EMBEDDINGS_KEY.';
    throw new ProbativeError('bad_embeddings', 'An embeddings endpoint needs a URL and a model name.', fix);
  }
  url.hash = '';
  url.pathname = `${url.pathname.replace(/(\/embeddings)?\/?$/, '')}/embeddings`;
  // OpenAI's key goes to OpenAI alone.
  const key =
    process.env.PROBATIVE_EMBEDDINGS_KEY ??
    (url.origin === 'https://api.openai.com' ? process.env.OPENAI_API_KEY : undefined);
  return {
    id: `${url.origin}${url.pathname}#${model}`,
    async embed(texts, role) {
      const response = await fetchByProxy(url, {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
        body: JSON.stringify({ model, input: texts.map((text) => rolePrefix(model, role) + text) }),
        signal: AbortSignal.timeout(EMBEDDING_REQUEST_MS),
        redirect: 'error',
      });
      const reply = endpointReply.safeParse(await response.json().catch(() => undefined));
      if (reply.data?.data.length !== texts.length) {
        throw new Error(`${url.origin} answered ${response.status} without one vector for each text`);
      }
      const rows = reply.data.data.toSorted((left, right) => (left.index ?? 0) - (right.index ?? 0));
      return rows.map(({ embedding }) => Float32Array.from(embedding));
    },
  };
}

type Extractor = (text: string, options: { pooling: string }) => Promise<{ data: Float32Array }>;
interface Runtime {
  pipeline(task: 'feature-extraction', model: string, options: object): Promise<Extractor>;
}

function localEmbedder(name: string): Embedder {
  const folder = existsSync(join(name, 'onnx')) ? resolve(name) : undefined;
  if (!folder && (existsSync(name) || !/^\w[\w.-]*\/\w[\w.-]*$/.test(name))) {
    const message = `${name} is neither a Hugging Face model name nor a folder with onnx/ in it.`;
    throw new ProbativeError(
      'bad_embeddings',
      message,
      `For the standard model, leave out --embeddings and run: ${INSTALL_COMMAND}`,
    );
  }
  const require = createRequire(import.meta.url);
  const runtimePath = findRuntime(require);
  const load = async (): Promise<Extractor> => {
    const { pipeline } = require(runtimePath) as Runtime;
    // One thread: a gateway works in the background of whatever the user is doing.
    const options = { cache_dir: join(probativeHome(), 'models'), session_options: { intraOpNumThreads: 1 } };
    const open = (dtype: string) => pipeline('feature-extraction', folder ?? name, { ...options, dtype });
    return open('q8')
      .catch(() => open('fp32'))
      .catch((error) => {
        extractor = undefined;
        throw new Error(`${name} cannot be loaded as an ONNX model: ${messageOf(error)}`);
      });
  };
  let extractor: Promise<Extractor> | undefined;
  const pooling = /\bbge-|arctic-embed/i.test(name) ? 'cls' : 'mean';
  return {
    id: folder ? `${folder}@${weightsStamp(join(folder, 'onnx'))}` : name,
    async embed(texts, role) {
      extractor ??= load();
      const extract = await extractor;
      const vectors: Float32Array[] = [];
      // One at a time: with quantised weights, a text's vector would depend on the rest of its batch.
      for (const text of texts) vectors.push((await extract(rolePrefix(name, role) + text, { pooling })).data);
      return vectors;
    },
  };
}

/** Beside Probative, or in its data folder. Never in the working folder, which may hold code under audit. */
function findRuntime(require: NodeJS.Require): string {
  const prefix = join(probativeHome(), 'runtime');
  for (const resolver of [require, createRequire(join(prefix, 'index.js'))]) {
    try {
      return resolver.resolve(RUNTIME);
    } catch {
      // Try the next place.
    }
  }
  const fix = `Run: npm install --ignore-scripts --prefix "${prefix}" ${RUNTIME}@4`;
  throw new ProbativeError('runtime_missing', `A local embedding model needs ${RUNTIME}, which is not installed.`, fix);
}

function weightsStamp(folder: string): string {
  const files = readdirSync(folder).map((file) => statSync(join(folder, file)));
  return files.map(({ size, mtimeMs }) => `${size}-${mtimeMs}`).join();
}

/** The E5 family was trained with its role written before each text. */
function rolePrefix(model: string, role: 'query' | 'passage'): string {
  return /\be5-/i.test(model) ? `${role}: ` : '';
}
