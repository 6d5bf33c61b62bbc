import type { Command } from 'commander';
import { serveReview } from '../../app/review/serve.js';
import { withStore } from '../../store/store.js';
import { note } from '../output.js';

export function define(command: Command): void {
  command
    .argument('[path]', 'the folder to audit (default: the working folder)')
    .action((path = '.') => withStore((store) => serveReview(store, path, note)));
}
