// Entry points that come from a class's parent: http.server, gRPC and Django's management commands.
import { posix } from 'node:path';
import { lastName } from '../../../ir/walk.js';
import type { Framework, Wiring } from '../../../wiring/framework.js';
import { noInput } from './bindings.js';
import { definedAt, ownMethod, placeOf, verbsOf } from './calls.js';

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
  const usesGrpc = (path: string): boolean =>
    !path.endsWith('_pb2_grpc.py') && wiring.importsOf(path).some((name) => /grpc|proto|_pb2/.test(name));
  for (const file of wiring.project.paths.filter(usesGrpc)) {
    for (const [, value] of wiring.entries(wiring.module(file))) {
      const made = value.shapes[0]?.kind === 'class' ? wiring.classOf(value) : undefined;
      const service = made?.ir.bases
        .map(lastName)
        .find((base) => base.endsWith('Servicer'))
        ?.replace(/Servicer$/, '');
      if (!made || !service) continue;
      for (const name of made.methodNames.filter((each) => /^[A-Z]/.test(each))) {
        const handler = ownMethod(made.value, name, wiring);
        const place = definedAt(handler, wiring);
        if (place?.file !== file) continue;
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
