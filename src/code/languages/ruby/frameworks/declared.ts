// Entry points that one file shows: Sinatra's routes, jobs, and Action Cable's channels.

import type { Binding, DeclaredEntry, DeclaringFile } from '../../../contract/language.js';
import type { FunctionIR } from '../../../ir/ir.js';
import { constantText, dottedName } from '../../../ir/walk.js';
import { ROUTE_ANNOTATION } from './sinatra.js';

export function declaredEntries({ ir, path }: DeclaringFile): DeclaredEntry[] {
  return ir.classes.flatMap((made) => {
    const bases = made.bases.map(dottedName).join(' ');
    return made.methods.flatMap((index): DeclaredEntry[] => {
      const method = ir.functions[index] as FunctionIR;
      const input = method.parameters.map((): Binding => 'input');
      const route = method.annotations?.find(({ target }) => dottedName(target) === ROUTE_ANNOTATION);
      if (route) {
        const [verb = '', routePath = '', framework = ''] = route.args.map(({ value }) => constantText(value));
        const isPage = route.args[3]?.value.kind === 'constant' && route.args[3].value.value;
        const returns = isPage ? 'Sinatra.body' : undefined;
        return [
          {
            type: 'http',
            framework,
            method: verb,
            path: [routePath],
            at: route.at,
            function: index,
            bindings: input,
            returns,
          },
        ];
      }
      if (method.static || !method.exported) return [];
      const common = { method: 'ANY', at: method.at, function: index };
      const isJob = /(Job|Worker)\b/.test(bases) || /(^|\/)app\/(jobs|workers|sidekiq)\//.test(path);
      // A job's arguments come from the code that enqueues it, which is followed into the job.
      if (isJob && method.name === 'perform') {
        const framework = /Sidekiq|Worker/.test(bases) ? 'sidekiq' : 'activejob';
        return [{ ...common, type: 'queue', framework, path: [made.name], bindings: [] }];
      }
      if (!/Cable\.Channel\b/.test(bases) || method.name === 'unsubscribed') return [];
      return [
        {
          ...common,
          type: 'websocket',
          framework: 'actioncable',
          path: [`${made.name}#${method.name}`],
          bindings: input,
        },
      ];
    });
  });
}
