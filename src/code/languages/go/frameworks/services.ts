// Entry points that are not HTTP routes: gRPC methods, GraphQL resolvers, jobs, queue consumers and MCP tools.
import type { Value } from '../../../flow/values.js';
import type { FunctionIR } from '../../../ir/ir.js';
import type { EntryType } from '../../../project-map.js';
import type { Framework } from '../../../wiring/framework.js';
import type { Binding, DeclaredEntry, DeclaringFile } from '../../language.js';

const CRON = /^github\.com\/robfig\/cron\.\w+\.Add(Func|Job)$/;
const GOCRON = /^github\.com\/(go-co-op|jasonlvhit)\/gocron\.(.+\.Do|NewTask)$/;
const NATS = /^github\.com\/nats-io\/nats\.go\..+\.(Queue)?Subscribe$/;
const ASYNQ = /^github\.com\/hibiken\/asynq\.\w+\.HandleFunc$/;

export const services: Framework = {
  onCall(call, wiring) {
    const { symbol = '', args, file, at } = call;
    const add = (type: EntryType, framework: string, path: string, handler: Value | undefined, bindings: Binding[]) => {
      wiring.route({ type, framework, method: 'ANY', path, handler, file, at, bind: () => bindings });
      return call.result;
    };
    const first = wiring.text(args[0]) ?? '';
    if (/^mcp\.(\w+\.)?AddTool$/.test(symbol)) {
      const tool = args.at(-2);
      const name = wiring.text(wiring.madeBy(tool)?.args[0]) ?? wiring.text(wiring.member(tool, 'Name')) ?? '';
      const handler = args.at(-1);
      const unwrapped = wiring.functionOf(handler) ? handler : wiring.madeBy(handler)?.args[0];
      // A typed handler gets the decoded arguments after the request.
      return add('mcp_tool', 'mcp', name, unwrapped, ['declared', 'declared', 'input']);
    }
    if (CRON.test(symbol)) {
      return add('cron', 'cron', first, call.name === 'AddJob' ? wiring.member(args[1], 'Run') : args[1], []);
    }
    if (GOCRON.test(symbol)) return add('cron', 'gocron', wiring.functionOf(args[0])?.ir.name ?? '', args[0], []);
    if (NATS.test(symbol)) return add('queue', 'nats', first, args[call.name === 'Subscribe' ? 1 : 2], ['input']);
    return ASYNQ.test(symbol) ? add('queue', 'asynq', first, args[1], ['declared', 'input']) : undefined;
  },
};

export function declaredEntries(file: DeclaringFile): DeclaredEntry[] {
  return file.ir.classes.flatMap((owner) => {
    const embedded = owner.fields.map((field) => /^Unimplemented(\w+)Server$/.exec(field.name)?.[1]).find(Boolean);
    const operation = /^(query|mutation|subscription)Resolver$/.exec(owner.name)?.[1];
    return owner.methods.flatMap((index): DeclaredEntry[] => {
      const method = file.ir.functions[index];
      if (!method?.exported || method.abstract) return [];
      const types = method.parameters.map(({ type }) => (type && file.symbolOf(type)) ?? '');
      const bindings = types.map((type): Binding => (type === 'context.Context' ? 'declared' : 'input'));
      const shared = { at: method.at, function: index, bindings };
      if (operation && types[0] === 'context.Context') {
        const field = `${method.name[0]?.toLowerCase()}${method.name.slice(1)}`;
        return [{ ...shared, type: 'graphql', framework: 'gqlgen', method: operation.toUpperCase(), path: [field] }];
      }
      if (!embedded || !isRemoteProcedure(method, types)) return [];
      return [{ ...shared, type: 'rpc', framework: 'grpc', method: 'ANY', path: [`${embedded}/${method.name}`] }];
    });
  });
}

/** `(ctx, request)`, `(request, stream)` or `(stream)`. */
function isRemoteProcedure({ parameters }: FunctionIR, types: string[]): boolean {
  if (parameters.length > 2 || parameters.some(({ type }) => !type)) return false;
  return (
    (types[0] === 'context.Context' && types.length === 2) || /_\w+Server$|Stream\w*Server$/.test(types.at(-1) ?? '')
  );
}
