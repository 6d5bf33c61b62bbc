// The process that `lab publish` leaves behind. Its arguments are the store's folder and the listeners' ids.
import { Store } from '../../store/store.js';
import { serveListeners } from './publish.js';

const [home, ...names] = process.argv.slice(2);
const store = new Store(home);
const ending = new AbortController();
process.once('SIGTERM', () => ending.abort());
try {
  await (await serveListeners(store, { names, signal: ending.signal })).ended;
} finally {
  store.close();
}
