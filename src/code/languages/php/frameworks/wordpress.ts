import type { Value } from '../../../flow/values/values.js';
import type { Framework, Route, Wiring, WiringCall } from '../../../wiring/framework.js';
import { callableIn } from './callables.js';

const HOOK = /^(wp_ajax|admin_post)_(nopriv_)?(.+)$/;
/** Where each function takes its slug. The capability comes just before it, and the callback just after. */
const PAGES: Record<string, number> = {
  add_menu_page: 3,
  add_options_page: 3,
  add_management_page: 3,
  add_theme_page: 3,
  add_submenu_page: 4,
};
const METHOD_SETS = new Map(
  Object.entries({
    READABLE: 'GET',
    CREATABLE: 'POST',
    EDITABLE: 'POST,PUT,PATCH',
    DELETABLE: 'DELETE',
    ALLMETHODS: 'GET,POST,PUT,PATCH,DELETE',
  }),
);

export const WORDPRESS_REGISTRARS = ['add_action', 'add_shortcode', 'register_rest_route', ...Object.keys(PAGES)];

type Details = Pick<Route, 'path' | 'handler'> & Partial<Route>;

export const wordpress: Framework = {
  onCall(call, wiring) {
    if (!WORDPRESS_REGISTRARS.includes(call.symbol ?? '')) return undefined;
    const routes = routesOf(call, wiring);
    for (const details of routes) {
      wiring.route({
        type: 'http',
        framework: 'wordpress',
        method: 'ANY',
        bind: () => [],
        file: call.file,
        at: call.at,
        ...details,
      });
    }
    return routes.length > 0 ? call.result : undefined;
  },
};

function routesOf({ name, args }: WiringCall, wiring: Wiring): Details[] {
  if (name === 'register_rest_route') return restRoutes(args, wiring);
  const handler = callableIn(args[1], wiring);
  if (name === 'add_shortcode') {
    const path = `[${wiring.text(args[0]) ?? ''}]`;
    return [{ type: 'rpc', path, handler, bind: () => ['input'], returns: 'wordpress.shortcode' }];
  }
  if (name === 'add_action') {
    return wiring.texts(args[0]).flatMap((hook) => {
      const [, kind, open, action] = HOOK.exec(hook) ?? [];
      const path = `/wp-admin/admin-${kind === 'wp_ajax' ? 'ajax' : 'post'}.php?action=${action}`;
      return kind ? [{ path, handler, middleware: open ? [] : [wiring.constant('is_user_logged_in')] }] : [];
    });
  }
  const position = PAGES[name] ?? 0;
  const page = callableIn(args[position + 1], wiring);
  const path = `/wp-admin/admin.php?page=${wiring.text(args[position]) ?? ''}`;
  return page ? [{ path, handler: page, middleware: [wiring.constant('current_user_can')] }] : [];
}

function restRoutes([namespace, pattern, options]: Value[], wiring: Wiring): Details[] {
  const parts = [namespace, pattern].map((part) => (wiring.text(part) ?? '').replace(/^\/|\/$/g, ''));
  const nested = wiring.items(options) ?? wiring.entries(options).map(([, value]) => value);
  const endpoints = [options, ...nested]
    .map((value) => new Map(wiring.entries(value)))
    .filter((fields) => fields.has('callback'));
  return endpoints.flatMap((fields) => {
    const named = METHOD_SETS.get(wiring.symbolOf(fields.get('methods'))?.split('.').at(-1) ?? '');
    const methods = (named ?? (wiring.texts(fields.get('methods')).join(',') || 'GET')).toUpperCase().split(/\s*,\s*/);
    const permission = fields.get('permission_callback');
    const open = !permission || wiring.text(permission) === '__return_true';
    return methods.map((method) => ({
      method,
      path: ['/wp-json', ...parts].filter(Boolean).join('/'),
      handler: callableIn(fields.get('callback'), wiring),
      middleware: open ? [] : [wiring.constant('permission_callback')],
      // The request is also read as an array of its parameters.
      bind: () => [{ type: 'wp_rest_request', input: true }],
    }));
  });
}
