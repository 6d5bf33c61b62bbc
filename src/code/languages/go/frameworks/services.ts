// Entry points that are not routes of a router: GraphQL resolvers, MCP tools and Lambda handlers.

import type { Binding, DeclaredEntry, DeclaringFile } from '../../../contract/language.js';
import { lastName } from '../../../ir/walk.js';
import type { Framework } from '../../../wiring/framework.js';

export const services: Framework = {
  onCall({ symbol = '', args, file, at, result }, wiring) {
    const handler = args.at(-1);
    if (/aws-lambda-go\/lambda\.Start(WithOptions)?$/.test(symbol)) {
      const found = wiring.functionOf(args[0]);
      if (!found) return undefined;
      const types = found.ir.parameters.map(({ type }) => (type ? lastName(type) : ''));
      const isHttp = types.some((type) => /^(APIGateway|ALB|LambdaFunctionURL)/.test(type));
      const bind = (): Binding[] => types.map((type) => (type === 'Context' ? 'declared' : 'input'));
      const entry = isHttp ? ({ type: 'http', path: '*' } as const) : ({ type: 'rpc', path: found.ir.name } as const);
      wiring.route({ ...entry, framework: 'lambda', method: 'ANY', handler: args[0], file, at, bind });
      return result;
    }
    if (!/^mcp\.(\w+\.)?AddTool$/.test(symbol)) return undefined;
    const tool = args.at(-2);
    const path = wiring.text(wiring.madeBy(tool)?.args[0]) ?? wiring.text(wiring.member(tool, 'Name')) ?? '';
    // A typed handler gets the decoded arguments after the request.
    const bind = (): Binding[] => ['declared', 'declared', 'input'];
    wiring.route({ type: 'mcp_tool', framework: 'mcp', method: 'ANY', path, handler, file, at, bind });
    return result;
  },
};

export function declaredEntries(file: DeclaringFile): DeclaredEntry[] {
  return file.ir.classes.flatMap((owner) => {
    const operation = /^(query|mutation|subscription)Resolver$/.exec(owner.name)?.[1];
    return (operation ? owner.methods : []).flatMap((index): DeclaredEntry[] => {
      const method = file.ir.functions[index];
      const [first, ...others] = method?.parameters ?? [];
      if (!method?.exported || !first?.type || file.symbolOf(first.type) !== 'context.Context') return [];
      const path = [`${method.name[0]?.toLowerCase()}${method.name.slice(1)}`];
      const bindings: Binding[] = ['declared', ...others.map((): Binding => 'input')];
      return [
        {
          at: method.at,
          function: index,
          bindings,
          type: 'graphql',
          framework: 'gqlgen',
          method: operation as string,
          path,
        },
      ];
    });
  });
}
