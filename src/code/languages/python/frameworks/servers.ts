// Entry points that come from a class's parent: http.server, gRPC and Django's management commands.
import { posix } from 'node:path';
import type { Framework, Wiring } from '../../../wiring/framework.js';
import { noInput } from './bindings.js';
import { definedAt, methodNames, ownMethod, placeOf, verbsOf } from './calls.js';

export const servers: Framework = {
  finish(wiring) {
    addRequestHandlers(wiring);
    addServicers(wiring);
    for (const command of wiring.classesExtending('BaseCommand').filter(({ ir }) => ir.name === 'Command')) {
      const handler = ownMethod(command.value, 'handle', wiring);
      const path = posix.basename(command.file, '.py');
      wiring.route({
        ...placeOf(command),
        type: 'cli',
        framework: 'django',
        method: 'ANY',
        path,
        handler,
        bind: noInput,
      });
    }
  },
};

function addRequestHandlers(wiring: Wiring): void {
  const parents = ['BaseHTTPRequestHandler', 'SimpleHTTPRequestHandler', 'CGIHTTPRequestHandler'];
  for (const made of parents.flatMap((parent) => wiring.classesExtending(parent))) {
    for (const [method, handler] of verbsOf(made.value, wiring, (verb) => `do_${verb.toUpperCase()}`)) {
      const place = definedAt(handler, wiring) ?? placeOf(made);
      wiring.route({ ...place, type: 'http', framework: 'http.server', method, path: '/*', handler, bind: noInput });
    }
  }
}

/** The generated parent is often not in the repository, so its name is taken from the classes that extend it. */
function addServicers(wiring: Wiring): void {
  const parents = new Set(
    wiring.project.paths
      .filter((path) => path.endsWith('.py') && !path.endsWith('_pb2_grpc.py'))
      .flatMap((path) => [...(wiring.project.read(path) ?? '').matchAll(/^class \w+\([\w.]*?(\w+)Servicer\b/gm)])
      .map((found) => found[1]),
  );
  for (const service of parents) {
    for (const made of wiring.classesExtending(`${service}Servicer`)) {
      for (const name of methodNames(made.value, wiring).filter((each) => /^[A-Z]/.test(each))) {
        const handler = ownMethod(made.value, name, wiring);
        const place = definedAt(handler, wiring);
        if (!place || place.file.endsWith('_pb2_grpc.py')) continue;
        wiring.route({
          ...place,
          type: 'rpc',
          framework: 'grpc',
          method: 'ANY',
          path: `${service}/${name}`,
          handler,
          bind: () => ['input'],
        });
      }
    }
  }
}
