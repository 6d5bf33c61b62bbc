import type { CallExpr } from '../../../ir/ir.js';
import { lastName } from '../../../ir/walk.js';
import type { Framework } from '../../../wiring/framework.js';
import { bindParameters } from './bindings.js';

const MAPPING = /^Map(Get|Post|Put|Delete|Patch|Methods|Fallback|)$/;
/** These configure a group and give the same group back. */
const CONVENTION =
  /^(With[A-Z]|Require[A-Z]|Add\w*Filter|AllowAnonymous|Produces|HasApiVersion|Disable[A-Z]|CacheOutput)/;

export function mayRegister(call: CallExpr): boolean {
  return (
    call.args.length > 0 &&
    /^Map(Get|Post|Put|Delete|Patch|Methods|Fallback|Group|(Area)?ControllerRoute|(Http)?Route)$/.test(
      lastName(call.callee),
    )
  );
}

export const minimalApis: Framework = {
  onCall(call, wiring) {
    const { name, receiver, args } = call;
    if (!receiver) return undefined;
    if (name === 'MapGroup') {
      wiring.mount(receiver, call.result, wiring.text(args[0]) ?? '');
      return call.result;
    }
    if (CONVENTION.test(name)) {
      if (name === 'RequireAuthorization' && wiring.madeBy(receiver)?.name === 'MapGroup')
        wiring.use(receiver, [wiring.constant(name)]);
      return receiver;
    }
    const verb = MAPPING.exec(name)?.[1]?.replace('Fallback', '');
    // Other libraries have a `Map` too, so it counts only with a path.
    const path = wiring.text(args[0]) ?? (name === 'Map' ? undefined : '*');
    const handler = args.at(-1);
    if (verb === undefined || path === undefined || !wiring.functionOf(handler)) return undefined;
    for (const method of verb === 'Methods' ? wiring.texts(args[1]) : [verb || 'ANY']) {
      wiring.route({
        type: 'http',
        framework: 'aspnetcore',
        method: method.toUpperCase(),
        path,
        router: receiver,
        handler,
        // A lone parameter with no type is that of a request delegate.
        bind: ({ ir }) =>
          ir.parameters.length === 1 && !ir.parameters[0]?.type
            ? [{ type: 'Microsoft.AspNetCore.Http.HttpContext' }]
            : bindParameters(ir),
        file: call.file,
        at: call.at,
      });
    }
    return call.result;
  },
};
