// NestJS, and the libraries that copy its decorators.

import type { Binding, DeclaredEntry, DeclaringFile } from '../../../contract/language.js';
import type { Annotation, Expr, FunctionIR, Parameter } from '../../../ir/ir.js';
import { constantText, lastName } from '../../../ir/walk.js';
import { MAX_ANNOTATION_CHOICES } from '../../../limits.js';
import type { EntryType } from '../../../project-map.js';

const METHODS = new Set(['Get', 'Post', 'Put', 'Patch', 'Delete', 'Head', 'Options', 'All', 'Sse']);
const OTHER_ENTRIES: Record<string, EntryType> = {
  Query: 'graphql',
  Mutation: 'graphql',
  Subscription: 'graphql',
  ResolveField: 'graphql',
  SubscribeMessage: 'websocket',
  Cron: 'cron',
  Interval: 'cron',
  Process: 'queue',
  EventPattern: 'queue',
  MessagePattern: 'queue',
  GrpcMethod: 'rpc',
  Tool: 'mcp_tool',
};
const INPUT_DECORATORS =
  /^(Body|BodyParam|Query|QueryParams?|Params?|Headers?|UploadedFiles?|Args?|MessageBody|Payload|HostParam|Cookies)$/;
const CHECKING_PIPE = /^Parse(Int|Float|Bool|UUID|Enum)Pipe$/;

export function nestEntries({ ir }: DeclaringFile): DeclaredEntry[] {
  return ir.classes.flatMap((made) => {
    const controller = made.annotations?.find(({ target }) => /^(Json)?Controller$/.test(lastName(target)));
    const prefixes = pathsIn(controller);
    return made.methods.flatMap((index) => {
      const handler = ir.functions[index] as FunctionIR;
      const guards = [...(made.annotations ?? []), ...(handler.annotations ?? [])].filter(
        ({ target }) => lastName(target) === 'UseGuards',
      );
      const middleware = guards.flatMap(({ args }) => args.map(({ value }) => lastName(value)));
      return (handler.annotations ?? []).flatMap((annotation): DeclaredEntry[] => {
        const name = lastName(annotation.target);
        const common = { framework: 'nestjs', at: annotation.at, function: index, middleware };
        // A class with no `@Controller` may be the parent of one.
        if (METHODS.has(name) && (controller || ir.imports.includes('@nestjs/common'))) {
          const method = { All: 'ANY', Sse: 'GET' }[name] ?? name;
          const contract = {
            bindings: handler.parameters.map((parameter) => bindingOf(parameter, 'declared')),
            returns: 'nest.return',
          };
          return prefixes.flatMap((prefix) =>
            pathsIn(annotation).map((path) => ({ ...common, ...contract, type: 'http', method, path: [prefix, path] })),
          );
        }
        const type = Object.hasOwn(OTHER_ENTRIES, name) ? OTHER_ENTRIES[name] : undefined;
        if (!type) return [];
        const bindings = handler.parameters.map((parameter) =>
          bindingOf(parameter, type === 'cron' || type === 'graphql' ? 'declared' : 'input'),
        );
        const options = annotation.args.flatMap(({ value }) => (value.kind === 'map' ? value.entries : []));
        const path =
          constantText(annotation.args[0]?.value) ??
          constantText(options.find(({ key }) => constantText(key) === 'name')?.value);
        return [{ ...common, type, method: type === 'graphql' ? name : 'ANY', path: [path ?? handler.name], bindings }];
      });
    });
  });
}

/** `@Get()`, `@Get('a')`, `@Get(['a', 'b'])` and `@Controller({ path: 'a' })`. */
export function pathsIn(annotation: Annotation | undefined): (string | Expr)[] {
  const first = annotation?.args[0]?.value;
  const value = first?.kind === 'map' ? first.entries.find(({ key }) => constantText(key) === 'path')?.value : first;
  if (!value) return [''];
  return value.kind === 'list' ? value.items.slice(0, MAX_ANNOTATION_CHOICES).map((item) => item.value) : [value];
}

function bindingOf({ annotations = [] }: Parameter, otherwise: Binding): Binding {
  for (const { target, args } of annotations) {
    const name = lastName(target);
    if (/^Req(uest)?$/.test(name)) return { type: 'express.Request' };
    if (/^Res(ponse)?$/.test(name)) return { type: 'express.Response' };
    if (INPUT_DECORATORS.test(name))
      return args.some(({ value }) => CHECKING_PIPE.test(lastName(value))) ? 'declared' : 'input';
  }
  return annotations.length > 0 ? 'declared' : otherwise;
}
