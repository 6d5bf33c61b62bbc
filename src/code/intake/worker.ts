import { workerData } from 'node:worker_threads';
import { type ReadSource, readSource, type SourceText } from './read-source.js';
import { type RuleBundle, Toolkits } from './toolkits.js';

// The pool puts its own data first.
const [, bundle] = workerData as [unknown, RuleBundle];
const toolkits = new Toolkits(bundle);

export default async function readBatch(batch: SourceText[]): Promise<ReadSource[]> {
  const results: ReadSource[] = [];
  for (const file of batch) results.push(await readSource(file, toolkits));
  return results;
}
