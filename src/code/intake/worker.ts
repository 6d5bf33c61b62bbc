import { workerData } from 'node:worker_threads';
import { type ReadSource, readSource } from './read-source.js';
import { type RuleBundle, Toolkits } from './toolkits.js';

// The pool puts its own data first.
const [, bundle] = workerData as [unknown, RuleBundle];
const toolkits = new Toolkits(bundle);

export default async function readBatch(batch: { path: string; text: string }[]): Promise<ReadSource[]> {
  const results: ReadSource[] = [];
  for (const { path, text } of batch) results.push(await readSource(path, text, toolkits));
  return results;
}
