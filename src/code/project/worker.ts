import { parentPort, workerData } from 'node:worker_threads';
import { Toolkits } from '../intake/toolkits.js';
import { Project } from './project.js';
import { type Order, turnsOf } from './threads.js';

const order = workerData as Order;
const taken = order.files.map(({ text, ir = new Uint8Array(), summary, ...source }) => ({
  source: { ...source, read: () => text },
  summary,
  ir: () => ir,
}));
const project = await Project.of(taken, new Toolkits(order.bundle));
const analyse = project.analyser(order.entryKeys, order.library);
for (const path of turnsOf(order)) parentPort?.postMessage([path, analyse(path)]);
