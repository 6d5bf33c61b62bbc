// The routes that a router of Django REST framework makes for a viewset.
import type { Value } from '../../../flow/values/values.js';
import type { Expr } from '../../../ir/ir.js';
import { lastName } from '../../../ir/walk.js';
import type { Wiring } from '../../../wiring/framework.js';
import { annotationArgument, annotationsOf, methodNames, methodsOf, ownMethod } from './calls.js';
import { addRoute, type Pattern } from './django-views.js';

const ACTIONS = [
  { name: 'list', method: 'GET', detail: false, base: /ModelViewSet$|ListModelMixin$/, hook: 'get_queryset' },
  { name: 'create', method: 'POST', detail: false, base: /\.ModelViewSet$|CreateModelMixin$/, hook: 'perform_create' },
  { name: 'retrieve', method: 'GET', detail: true, base: /ModelViewSet$|RetrieveModelMixin$/, hook: 'get_object' },
  { name: 'update', method: 'PUT', detail: true, base: /\.ModelViewSet$|UpdateModelMixin$/, hook: 'perform_update' },
  {
    name: 'partial_update',
    method: 'PATCH',
    detail: true,
    base: /\.ModelViewSet$|UpdateModelMixin$/,
    hook: 'perform_update',
  },
  {
    name: 'destroy',
    method: 'DELETE',
    detail: true,
    base: /\.ModelViewSet$|DestroyModelMixin$/,
    hook: 'perform_destroy',
  },
];

export function addViewSet(pattern: Pattern, slash: string, viewSet: Value | undefined, wiring: Wiring): void {
  const bases = wiring.classOf(viewSet)?.libraryBases ?? [];
  const setting = (name: string): string | undefined => wiring.text(wiring.member(viewSet, name));
  const lookup = `<${setting('lookup_url_kwarg') ?? setting('lookup_field') ?? 'pk'}>`;
  const allowed = wiring.texts(wiring.member(viewSet, 'http_method_names')).map((verb) => verb.toUpperCase());
  const add = (method: string, detail: boolean, ending: string, handler: Value | undefined): void => {
    if (allowed.length > 0 && !allowed.includes(method)) return;
    const parts = [pattern.written.replace(/\/$/, ''), detail ? lookup : '', ending].filter(Boolean);
    addRoute({ ...pattern, written: parts.join('/') + slash }, method, handler, viewSet, wiring);
  };

  for (const { name, method, detail, base, hook } of ACTIONS) {
    const own = ownMethod(viewSet, name, wiring);
    if (own || bases.some((each) => base.test(each))) add(method, detail, '', own ?? ownMethod(viewSet, hook, wiring));
  }
  for (const name of methodNames(viewSet, wiring)) {
    const handler = ownMethod(viewSet, name, wiring);
    const [action] = annotationsOf(handler, /^(action|detail_route|list_route)$/, wiring);
    if (!action) continue;
    const read = (expr: Expr | undefined): Value | undefined =>
      expr && wiring.evaluate(expr, wiring.functionOf(handler)?.file ?? '');
    const stated = annotationArgument(action, 1, 'detail');
    const detail = stated?.kind === 'constant' ? stated.value === true : lastName(action.target) === 'detail_route';
    const ending = wiring.text(read(annotationArgument(action, 2, 'url_path'))) ?? name;
    for (const method of methodsOf(read(annotationArgument(action, 0, 'methods')), 'GET', wiring))
      add(method, detail, ending, handler);
  }
}
