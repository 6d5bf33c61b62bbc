// Connexion takes its routes from an OpenAPI document, whose operations name their handlers.
import { createRequire } from 'node:module';
import { posix } from 'node:path';
import { z } from 'zod';
import type { Value } from '../../../flow/values/values.js';
import type { Framework, Wiring, WiringCall } from '../../../wiring/framework.js';
import { inputExcept } from './bindings.js';
import { argument, placeOf, VERBS } from './calls.js';

const text = z.string().optional().catch(undefined);
const security = z.array(z.record(z.string(), z.unknown())).optional().catch(undefined);
const operationSchema = z.object({
  operationId: text,
  'x-openapi-router-controller': text,
  'x-swagger-router-controller': text,
  security,
});
const documentSchema = z.object({
  basePath: text,
  servers: z
    .array(z.object({ url: text }))
    .optional()
    .catch(undefined),
  security,
  paths: z.record(z.string(), z.record(z.string(), z.unknown()).catch({})),
});

const bindParameters = inputExcept(({ name }) => /^(user|token_info|context_)$/.test(name));

export const connexion: Framework = {
  onCall(call, wiring) {
    if (call.name !== 'add_api' || (call.symbol && !call.symbol.startsWith('connexion.'))) return undefined;
    const document = readDocument(call, wiring);
    if (!document) return call.result;
    const serverPath = document.servers?.[0]?.url?.replace(/^(\w+:)?\/\/[^/]*/, '');
    const base = wiring.text(call.named.get('base_path')) ?? document.basePath ?? serverPath ?? '';
    for (const [path, item] of Object.entries(document.paths)) {
      for (const verb of VERBS) {
        const { data: operation } = operationSchema.safeParse(item[verb]);
        if (!operation) continue;
        const controller = operation['x-openapi-router-controller'] ?? operation['x-swagger-router-controller'];
        const schemes = (operation.security ?? document.security ?? []).flatMap(Object.keys);
        wiring.route({
          ...placeOf(call),
          type: 'http',
          framework: 'connexion',
          method: verb.toUpperCase(),
          path: base.replace(/\/$/, '') + path,
          handler: findHandler([controller, operation.operationId].filter(Boolean).join('.'), call.file, wiring),
          middleware: schemes.map((scheme) => wiring.constant(`authentication:${scheme}`)),
          bind: (each) =>
            bindParameters(each).map((binding, position) =>
              each.ir.parameters[position]?.name === 'body' ? 'input' : binding,
            ),
        });
      }
    }
    return call.result;
  },
};

function readDocument(call: WiringCall, wiring: Wiring): z.output<typeof documentSchema> | undefined {
  const named = wiring.text(argument(call, 0, 'specification'));
  const candidates = named ? [posix.basename(named)] : ['openapi.yaml', 'openapi.yml', 'swagger.yaml', 'swagger.yml'];
  const paths = candidates.flatMap((name) => wiring.project.endingIn(name));
  const path = paths.find((each) => each.startsWith(`${posix.dirname(call.file)}/`)) ?? paths[0];
  const { parse } = createRequire(import.meta.url)('yaml') as typeof import('yaml');
  try {
    return documentSchema.parse(parse(wiring.project.read(path ?? '') ?? '', { logLevel: 'error', uniqueKeys: false }));
  } catch {
    // Connexion would not start with it either. Its handlers are still analysed, as functions with no known caller.
    return undefined;
  }
}

/** `module.function`, or `module.Class.method`. */
function findHandler(dotted: string, from: string, wiring: Wiring): Value | undefined {
  const parts = dotted.split(/[.:]/);
  return [1, 2]
    .filter((members) => members < parts.length)
    .map((members) =>
      parts
        .slice(-members)
        .reduce((holder, name) => wiring.member(holder, name), wiring.import(parts.slice(0, -members).join('.'), from)),
    )
    .find((handler) => wiring.functionOf(handler));
}
