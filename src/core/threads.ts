import { availableParallelism } from 'node:os';

/** One for each core, unless `PROBATIVE_THREADS` says how many. */
export function threadCount(): number {
  const asked = Number(process.env.PROBATIVE_THREADS);
  return Number.isInteger(asked) && asked > 0 ? asked : availableParallelism();
}
