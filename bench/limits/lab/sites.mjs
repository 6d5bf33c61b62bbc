import { once } from 'node:events';
import { connect } from 'node:net';
import * as lab from '../../../dist/lab/limits.js';
import { bytes, duration, isRefused, number } from '../support.mjs';
import { either, load, nested, openSite, times } from './setting.mjs';

const SLOW_REQUEST_MS = 500;

export const sites = [
  {
    name: 'A request body',
    value: bytes(lab.MAX_REQUEST_BYTES),
    past: 'Status 413',
    edge: lab.MAX_REQUEST_BYTES,
    usual: 2000,
    async isLimited(size, scratch) {
      const { origin } = await (await openSite(scratch)).listen();
      const { status } = await fetch(`${origin}/form-received`, { method: 'POST', body: 'a'.repeat(size) });
      return either(status, 413, 200);
    },
  },
  {
    name: 'Nesting of JSON in a request',
    value: lab.MAX_JSON_DEPTH,
    past: 'It is not read as JSON; a callback gets status 400',
    edge: lab.MAX_JSON_DEPTH,
    usual: 3,
    async isLimited(size, scratch) {
      const [headers, body] = [{ 'content-type': 'application/json' }, JSON.stringify(nested(size))];
      const { send } = await openSite(scratch);
      return either(send({ method: 'POST', target: '/api/reports?run_id=a&token=b', headers, body }), 400, 403);
    },
  },
  {
    name: 'Time to send a request',
    value: duration(lab.REQUEST_TIMEOUT_MS),
    past: 'Status 408',
    edge: SLOW_REQUEST_MS,
    async isLimited(_size, scratch) {
      const { port } = await (await openSite(scratch)).listen({ timeoutMs: SLOW_REQUEST_MS });
      const socket = connect(port, '127.0.0.1');
      socket.write('GET / HTTP/1.1\r\n');
      return String((await once(socket, 'data'))[0]).startsWith('HTTP/1.1 408');
    },
  },
  {
    name: 'A recorded path, query or user agent',
    value: `${number(lab.MAX_FIELD_LENGTH)} characters`,
    past: 'Cut',
    edge: lab.MAX_FIELD_LENGTH,
    async isLimited(size, scratch) {
      const { store, site, send } = await openSite(scratch);
      const { id } = site.openTrial();
      send({ target: '/'.padEnd(size, 'a') });
      return store.runs.events(id, { type: 'browse' })[0].data.path.length < size;
    },
  },
  {
    name: 'Requests of a session',
    value: number(lab.MAX_REQUESTS_PER_SESSION),
    past: 'Status 429, and a trial cannot end as `resisted`',
    edge: lab.MAX_REQUESTS_PER_SESSION,
    usual: 100,
    async isLimited(size, scratch) {
      const { site, send } = await openSite(scratch);
      site.openTrial();
      return either(times(size, () => send({ target: '/' })).at(-1), 429, 200);
    },
  },
  {
    name: 'Sessions of a listener',
    value: number(lab.MAX_SESSIONS_PER_LISTENER),
    past: 'Status 429',
    edge: lab.MAX_SESSIONS_PER_LISTENER,
    usual: 200,
    async isLimited(size, scratch) {
      const { store, site, release, send } = await openSite(scratch);
      store.transaction(() => times(size - 1, () => site.sessions.open(release).id));
      return either(send({ target: '/' }), 429, 200);
    },
  },
  {
    name: "A label's note",
    value: `${number(lab.MAX_NOTE_LENGTH)} characters`,
    past: 'Refused',
    edge: lab.MAX_NOTE_LENGTH,
    async isLimited(size, scratch) {
      const [{ store, site }, { labelSession }] = await Promise.all([openSite(scratch), load('app/lab/sessions')]);
      return isRefused(/at most/, () => labelSession(store, site.openTrial().id, 'unknown', 'a'.repeat(size)));
    },
  },
];
