import type { Value } from '../../../flow/values/values.js';
import { methodNamed, VERBS, verbIn } from '../../../inventory/route-rules.js';
import { lineOf } from '../../../ir/position.js';
import type { Framework, Wiring, WiringCall } from '../../../wiring/framework.js';
import { httpRoute } from './handlers.js';

const ANNOTATION = /^\s*\/\/\s*@router\s+(\S+)(?:\s+\[([\w, ]+)\])?/;

/** Inside a namespace each call has `NS` before its name, and gives what the namespace then holds. */
export const beego: Framework = {
  onCall(call, wiring) {
    if (!call.symbol?.startsWith('beego.') || /^beego\.(Controller|Context)\./.test(call.symbol)) return undefined;
    const { result, args } = call;
    const name = call.name.replace(/^(NS|New(?=Namespace))/, '');
    if (call.symbol.startsWith('beego.NewNamespace.')) wiring.mount(call.receiver, result, '');
    if (name === 'Namespace') {
      const prefix = wiring.text(args[0]);
      wiring.setPrefix(result, prefix ?? '');
      for (const inner of args.slice(prefix === undefined ? 0 : 1)) {
        const made = wiring.madeBy(inner);
        if (made?.name === 'NSBefore') wiring.surround(result, made.args);
        else wiring.mount(result, inner, '');
      }
    } else {
      const routes = routesOf(name, call, wiring);
      if (!routes) return undefined;
      for (const [method, path, handler] of routes)
        wiring.route(
          httpRoute(
            call,
            { framework: 'beego', method: methodNamed(method.trim()), path, router: result, handler },
            wiring,
          ),
        );
    }
    return call.symbol.startsWith('beego.NewNamespace.') ? call.receiver : result;
  },
};

type Row = [method: string, path: string, handler: Value | undefined];

function routesOf(name: string, { args }: WiringCall, wiring: Wiring): Row[] | undefined {
  const [pattern, target, mapping] = args;
  const path = wiring.text(pattern) ?? '*';
  if (/^(Ctrl)?(Get|Post|Put|Patch|Delete|Head|Options|Any)$/.test(name))
    return [[verbIn(name) ?? 'ANY', path, target]];
  if (name === 'Include') return args.flatMap((controller) => annotatedRoutes(controller, wiring));
  if (name === 'AutoRouter' || name === 'AutoPrefix') {
    const made = wiring.classOf(args.at(-1));
    const base = `${name === 'AutoPrefix' ? path : ''}/${made?.ir.name.replace(/Controller$/, '').toLowerCase()}`;
    const actions = made?.methodNames.filter(
      (each) => /^[A-Z]/.test(each) && !/^(Prepare|Finish|URLMapping)$/.test(each),
    );
    return (actions ?? []).map((action) => [
      'ANY',
      `${base}/${action.toLowerCase()}`,
      wiring.member(args.at(-1), action),
    ]);
  }
  if (name !== 'Router') return undefined;
  // Without a mapping such as `get,post:Save;*:Other`, a controller has a method named for each verb.
  const byVerb = VERBS.map((verb) => `${verb}:${verb[0]}${verb.slice(1).toLowerCase()}`);
  return (wiring.text(mapping)?.split(';') ?? byVerb).flatMap((entry) => {
    const [methods = '', action = ''] = entry.split(':');
    const handler = wiring.member(target, action.trim());
    return wiring.functionOf(handler) ? methods.split(',').map((method): Row => [method, path, handler]) : [];
  });
}

/** `// @router /:id [get]`, among the comments above a method. */
function annotatedRoutes(controller: Value, wiring: Wiring): Row[] {
  const texts = new Map<string, string[]>();
  return (wiring.classOf(controller)?.methodNames ?? []).flatMap((name) => {
    const handler = wiring.member(controller, name);
    const found = wiring.functionOf(handler);
    if (!found) return [];
    const lines = texts.get(found.file) ?? (wiring.project.read(found.file) ?? '').split('\n');
    texts.set(found.file, lines);
    const rows: Row[] = [];
    for (let index = lineOf(found.ir.at) - 2; lines[index]?.trimStart().startsWith('//'); index--) {
      const [, path, methods = 'get'] = ANNOTATION.exec(lines[index] as string) ?? [];
      if (path) rows.push(...methods.split(',').map((method): Row => [method, path, handler]));
    }
    return rows;
  });
}
