import { workerData } from 'node:worker_threads';
import { Toolkits } from '../intake/toolkits.js';
import { Project } from './project.js';
import type { Assignment, Delivery } from './threads.js';

const { bundle, request, files, code, positions, taken, port } = workerData as Assignment;
const project = await Project.of(
  files.map(({ path, hash, summary, ir, text }) => ({
    // Exiting, unlike throwing, cannot be caught and taken for a missing file.
    source: { path, hash, read: () => text ?? process.exit() },
    summary,
    ir: () => code.slice(...ir),
  })),
  new Toolkits(bundle),
);
const jobs = project.jobs(request);
for (let turn = positions.length - 1; turn >= 0; turn--) {
  if (Atomics.exchange(taken, turn, 1) === 1) continue;
  const position = positions[turn] as number;
  const json = new TextEncoder().encode(JSON.stringify(jobs[position]?.run()));
  port.postMessage([position, json] satisfies Delivery, [json.buffer]);
}
