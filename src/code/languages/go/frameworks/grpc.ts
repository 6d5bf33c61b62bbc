// gRPC, its HTTP gateway, and Connect. A server's methods may lie in any file of its package.
import { posix } from 'node:path';
import type { Binding } from '../../../contract/language.js';
import type { FunctionIR } from '../../../ir/ir.js';
import { LineTable } from '../../../ir/position.js';
import { lastName } from '../../../ir/walk.js';
import type { Declared, Framework, Place, SourceFile, Wiring } from '../../../wiring/framework.js';

const GENERATED = /\.(pb|pb\.gw|connect|twirp)\.go$|_test\.go$/;
const SERVER = /^Un(?:implemented|safe)(\w+)(?:Server|Handler)$/;
const MESSAGE = /(Req(uest)?|Input|Params|Query|Empty)$|pb|proto|grpc|\b(gen|api|rpc|v\d\w*)\b/;
const CONNECT = /connect(-go)?\.(Request|ClientStream|BidiStream)$/;
const PROTO_TOKEN = /\/\/[^\n]*|\bservice\s+(\w+)|\brpc\s+(\w+)|\b(get|post|put|patch|delete)\s*[:=]\s*"([^"\n]*)"/g;
const GATEWAY_TOKEN =
  /mux\.Handle\((?:"|http\.Method)(\w+)|"\/[\w.]*?(\w+)\/(\w+)", runtime\.WithHTTPPathPattern\("([^"\n]*)"/g;

interface HttpRule extends Place {
  procedure: string;
  method: string;
  path: string;
}

export const grpc: Framework = {
  revise(entries, wiring) {
    const files = [...wiring.files.values()].filter(({ path }) => !GENERATED.test(path));
    const services = new Map(files.flatMap((file) => servicesIn(file, wiring)));
    const procedures = files.flatMap((file) => proceduresIn(file, services));
    const served = (procedures.length > 0 ? httpRules(wiring) : []).flatMap(({ procedure, method, path, file, at }) =>
      procedures
        .filter((entry) => entry.path[0] === procedure)
        .map(
          (entry): Declared => ({
            ...entry,
            type: 'http',
            framework: 'grpc-gateway',
            method,
            path: [path],
            registered: { file, at },
          }),
        ),
    );
    return [...entries, ...procedures, ...served];
  },
};

function keyOf(path: string, type: string): string {
  return `${posix.dirname(path)} ${type}`;
}

/** The types that a file makes servers of: by embedding the generated one, or by registering a new value. */
function servicesIn(file: SourceFile, wiring: Wiring): [string, string][] {
  const embedding = file.facts.classes.flatMap(({ name, embeds = [] }) =>
    embeds.flatMap((base): [string, string][] =>
      SERVER.test(base) ? [[keyOf(file.path, name), base.replace(SERVER, '$1')]] : [],
    ),
  );
  const registers = file.facts.functions.some(({ callees }) =>
    callees?.some((name) => /^Register\w+Server$/.test(name)),
  );
  const calls = (registers ? (wiring.project.read(file.path) ?? '') : '').matchAll(
    /\bRegister(\w+)Server\(\w+, (?:&|new\()(\w+)[{)]/g,
  );
  return [
    ...embedding,
    ...Array.from(calls, ([, service = '', type = '']): [string, string] => [keyOf(file.path, type), service]),
  ];
}

function proceduresIn(file: SourceFile, services: ReadonlyMap<string, string>): Declared[] {
  const usesConnect = file.facts.imports.some((name) => /connectrpc\.com\/connect|bufbuild\/connect-go/.test(name));
  return file.facts.classes.flatMap(({ name }, owner) => {
    const service = services.get(keyOf(file.path, name));
    return (service || usesConnect ? (file.ir.classes[owner]?.methods ?? []) : []).flatMap((index): Declared[] => {
      const method = file.ir.functions[index] as FunctionIR;
      const types = method.parameters.map(({ type }) => (type && (file.symbolOf(type) ?? lastName(type))) ?? '');
      const isConnect = types.some((type) => CONNECT.test(type));
      if (!method.exported || method.abstract || !(isConnect || (service && isRemoteProcedure(types)))) return [];
      const bindings = types.map((type): Binding => (type === 'context.Context' ? 'declared' : 'input'));
      const path = [`${service ?? name}/${method.name}`];
      return [
        {
          type: 'rpc',
          framework: isConnect ? 'connect' : 'grpc',
          method: 'ANY',
          path,
          file: file.path,
          at: method.at,
          function: index,
          bindings,
        },
      ];
    });
  });
}

/** `(ctx, request)`, `(request, stream)` or `(stream)`. */
function isRemoteProcedure(types: string[]): boolean {
  if (types.length > 2 || types.includes('')) return false;
  if (types[0] === 'context.Context') return types.length === 2 && MESSAGE.test(types[1] ?? '');
  return /_\w+Server$|Stream\w*Server$/.test(types.at(-1) ?? '');
}

/** From the `google.api.http` options of the project's protocol files, or else from the gateway that was generated of them. */
function httpRules({ project }: Wiring): HttpRule[] {
  const read = (
    ending: string,
    token: RegExp,
    step: (found: string[], state: Record<string, string>) => boolean,
  ): HttpRule[] =>
    project.paths
      .filter((file) => file.endsWith(ending))
      .flatMap((file) => {
        const text = project.read(file) ?? '';
        const [lines, state] = [new LineTable(text), {} as Record<string, string>];
        return Array.from(text.matchAll(token)).flatMap((found) => {
          if (!step(found, state)) return [];
          const { service, name, method = 'ANY', path = '' } = state;
          return { procedure: `${service}/${name}`, method, path, file, at: lines.at(found.index) };
        });
      });
  const written = read('.proto', PROTO_TOKEN, ([, service, name, method, path], state) => {
    Object.assign(state, service && { service }, name && { name }, method && { method, path });
    return method !== undefined;
  });
  if (written.length > 0) return written;
  const generated = read('.pb.gw.go', GATEWAY_TOKEN, ([, method, service, name, path], state) => {
    Object.assign(state, method ? { method } : { service, name, path });
    return method === undefined;
  });
  return [...new Map(generated.map((rule) => [`${rule.method} ${rule.path}`, rule])).values()];
}
