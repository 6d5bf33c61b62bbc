// Entry points that are not HTTP routes: gRPC methods, GraphQL resolvers and MCP tools.
import type { FunctionIR } from '../../../ir/ir.js';
import type { Framework } from '../../../wiring/framework.js';
import type { Binding, DeclaredEntry, DeclaringFile } from '../../language.js';

export const services: Framework = {
  onCall({ symbol = '', args, file, at, result }, wiring) {
    if (!/^mcp\.(\w+\.)?AddTool$/.test(symbol)) return undefined;
    const tool = args.at(-2);
    const path = wiring.text(wiring.madeBy(tool)?.args[0]) ?? wiring.text(wiring.member(tool, 'Name')) ?? '';
    // A typed handler gets the decoded arguments after the request.
    const bind = (): Binding[] => ['declared', 'declared', 'input'];
    wiring.route({ type: 'mcp_tool', framework: 'mcp', method: 'ANY', path, handler: args.at(-1), file, at, bind });
    return result;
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
