// Runs the model off the main thread, where it would hold up every call for a tenth of a second a tool.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { WEIGHTS } from './parts.js';

export interface EmbeddingJob {
  folder: string;
  text: string;
}

interface Runtime {
  env: { wasm: { numThreads: number } };
  Tensor: new (type: 'int64', data: BigInt64Array, shape: number[]) => object;
  InferenceSession: {
    create(
      weights: Uint8Array,
      options: object,
    ): Promise<{ run(inputs: object): Promise<{ last_hidden_state: { data: Float32Array } }> }>;
  };
}
interface Tokenizers {
  Tokenizer: new (tokenizer: unknown, config: unknown) => { encode(text: string): { ids: number[] } };
}
type Model = (text: string) => Promise<Float32Array>;

/** The most that the model was made to read. */
const MAX_TOKENS = 256;

let model: Model | undefined;

export default async function embed({ folder, text }: EmbeddingJob): Promise<Float32Array> {
  model ??= await load(folder);
  return model(text);
}

async function load(folder: string): Promise<Model> {
  const require = createRequire(join(folder, 'package.json'));
  const { env, Tensor, InferenceSession } = require('onnxruntime-web') as Runtime;
  const { Tokenizer } = require('@huggingface/tokenizers') as Tokenizers;
  const tokenizer = new Tokenizer(require('./tokenizer.json'), require('./tokenizer_config.json'));
  // One thread: a gateway works in the background of whatever the user is doing.
  env.wasm.numThreads = 1;
  const session = await InferenceSession.create(readFileSync(join(folder, WEIGHTS)), { intraOpNumThreads: 1 });
  const tensor = (values: number[]): object =>
    new Tensor('int64', BigInt64Array.from(values, BigInt), [1, values.length]);

  return async (text) => {
    const { ids } = tokenizer.encode(text);
    // The last token marks the end, and stays.
    if (ids.length > MAX_TOKENS) ids.splice(MAX_TOKENS - 1, ids.length - MAX_TOKENS);
    const { last_hidden_state: states } = await session.run({
      input_ids: tensor(ids),
      attention_mask: tensor(ids.map(() => 1)),
      token_type_ids: tensor(ids.map(() => 0)),
    });
    const mean = new Float32Array(states.data.length / ids.length);
    states.data.forEach((value, index) => {
      mean[index % mean.length] = (mean[index % mean.length] ?? 0) + value / ids.length;
    });
    return mean;
  };
}
