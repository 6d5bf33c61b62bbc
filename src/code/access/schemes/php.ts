// WordPress's hooks and capabilities, and Symfony's `access_control`.
import type { Plan } from '../judge.js';
import { codeLayer, type Layer } from '../layers.js';
import { matchesPattern } from '../visit/builtins.js';
import { demandAnyOf, demandSignIn, doubt } from '../visit/guards.js';
import { namesIn, type Term, textIn } from '../visit/terms.js';
import type { Visit } from '../visit/visit.js';
import { classIn, type Route, registration, termsOf } from './route.js';
import { routerScheme } from './routers.js';

export function wordpressScheme(route: Route): Plan {
  const { world, point, handler, placed } = route;
  const call = registration(route);
  const args = call ? termsOf(world, call).args : [];
  const layer = (name: string, run: Layer['run']): Layer[] => [{ spot: point, name, run }];
  const declare = (name: string): Layer[] =>
    layer(name, (visit) => {
      visit.seen.declaration ??= { file: point.file, line: point.line, note: `${name} declares it public` };
    });
  const callableOf = (term: Term | undefined): Term | undefined => {
    const [holder, name] = term?.items ?? [];
    const made =
      holder && (classIn(holder) ?? classIn(world.global(textIn(holder)?.toLowerCase().replaceAll('\\', '.') ?? '')));
    const [closure] = made ? world.methods(made, textIn(name)?.toLowerCase() ?? '') : [];
    if (made && closure) return { callable: { closure, self: holder?.class ? holder : world.instance(made) } };
    return textIn(term) ? world.global((textIn(term) as string).toLowerCase().replaceAll('\\', '.')) : term;
  };
  let layers: Layer[] = [];
  if (call?.name === 'register_rest_route') {
    const [, , options = {}] = args;
    const endpoints = [options, ...(options.items ?? world.entries(options).values())].map((each) =>
      world.entries(each),
    );
    const own = endpoints.find(
      (fields) =>
        fields.has('callback') && callableOf(fields.get('callback'))?.callable?.closure.ir === route.closure?.ir,
    );
    const given = own?.get('permission_callback');
    const check = callableOf(given);
    if (textIn(given) === '__return_true') layers = declare('__return_true');
    else if (textIn(given) === 'is_user_logged_in') layers = layer('is_user_logged_in', (visit) => demandSignIn(visit));
    else if (check?.callable) layers = [codeLayer(point, check, 'truth')];
    else if (placed?.middleware.length)
      layers = layer('permission_callback', (visit) => doubt(visit, 'it was not found'));
  } else if (call?.name.endsWith('_page')) {
    const capability = namesIn([args[call.name === 'add_submenu_page' ? 3 : 2] ?? {}]);
    layers = layer(call.name, (visit) => demandAnyOf(visit, capability.length > 0 ? capability : ['a capability']));
  } else if (call?.name === 'add_action')
    layers = placed?.middleware.length
      ? layer('a hook with no nopriv', (visit) => demandSignIn(visit))
      : declare('nopriv');
  return { layers, handler };
}

export function symfonyScheme(route: Route): Plan {
  const { world, point } = route;
  const plan = routerScheme(route);
  const [file] = world.machine.program.project.endingIn('packages/security.yaml');
  const lines = file ? world.lines(file) : [];
  const start = lines.findIndex((line) => /^\s*access_control:/.test(line));
  for (const [offset, line] of start < 0 ? [] : lines.slice(start + 1).entries()) {
    const path = /^\s*-.*?path:\s*['"]?([^,'"\s]+)/.exec(line)?.[1];
    const methods = /methods:\s*(\[[^\]]*\]|\w+)/.exec(line)?.[1];
    const matches = path
      ? matchesPattern(path, point.path)
      : /^\s*-.*\b(?:route|request_matcher):/.test(line) && undefined;
    if (!file || matches === false || (methods && !methods.includes(point.method))) continue;
    const roles = (/roles?:\s*(\[[^\]]*\]|['"]?\w+)/.exec(line)?.[1] ?? '').match(/\w+/g) ?? [];
    const run = (visit: Visit): void => {
      if (!matches || roles.length === 0 || /ips?:|allow_if:|host:|port:/.test(line))
        doubt(visit, 'this rule was not read');
      else if (roles.some((role) => /PUBLIC_ACCESS|ANONYMOUS/.test(role)))
        visit.seen.declaration ??= { ...visit.spot, note: 'declares it public' };
      else demandAnyOf(visit, roles);
    };
    return {
      ...plan,
      layers: [{ spot: { file, line: start + offset + 2 }, name: 'access_control', run }, ...plan.layers],
    };
  }
  return plan;
}
