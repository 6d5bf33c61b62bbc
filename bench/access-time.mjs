// How much of an audit's CPU time goes to the access map. Usage: node bench/access-time.mjs CHECKOUT...
import { auditProject } from '../dist/app/audit.js';
import { Codebase } from '../dist/code/codebase.js';
import { withStoreIfUsable } from '../dist/store/store.js';
import './access-support.mjs';

const seconds = (since) => Object.values(process.cpuUsage(since)).reduce((sum, part) => sum + part) / 1e6;
const { access } = Codebase.prototype;
let spent = 0;
Codebase.prototype.access = function timed() {
  const start = process.cpuUsage();
  const routes = access.call(this);
  spent += seconds(start);
  return routes;
};

for (const path of process.argv.slice(2)) {
  const start = process.cpuUsage();
  spent = 0;
  await withStoreIfUsable((store) => auditProject(store, { path, cache: false }), console.error);
  const whole = seconds(start);
  console.log(`${path}: ${spent.toFixed(1)} s of ${whole.toFixed(1)} s, or ${Math.round((100 * spent) / whole)}%`);
}
