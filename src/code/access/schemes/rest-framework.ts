// Django REST framework's permission classes: a view's own, an action's, or those of the settings.

import type { ProjectClass } from '../../flow/values/values.js';
import { argumentsOfMark, type Layer, markName, marksOf, nameOf, runLibraryGuard, spotOf } from '../layers.js';
import { callTerm } from '../visit/calls.js';
import { negated } from '../visit/comparisons.js';
import { demand, doubt } from '../visit/guards.js';
import { isLucky, missesList } from '../visit/guesses.js';
import { privilegeTest, signedInTest } from '../visit/identity.js';
import { methodOf, writeMember } from '../visit/members.js';
import { outlineOf } from '../visit/outlines.js';
import { pick } from '../visit/statements.js';
import { constant, lastPart, list, REQUEST, type Spot, type Term, textIn } from '../visit/terms.js';
import type { Visit } from '../visit/visit.js';
import type { World } from '../world.js';
import { classNamed, settingsOf } from './django-settings.js';
import { classIn, lineMatching, type Route, spotOfCall } from './route.js';

const SAFE = ['GET', 'HEAD', 'OPTIONS'];
const MODEL_PERMISSIONS: Record<string, string> = { POST: 'add', PUT: 'change', PATCH: 'change', DELETE: 'delete' };
/** Methods that serve an action, and are none themselves. */
const HOOKS = /^(?:get|post|put|patch|delete|(?:perform|filter|paginate)_\w+|get_(?:object|queryset|serializer\w*))$/;
const ACTIONS: Record<string, string> = { POST: 'create', PUT: 'update', PATCH: 'partial_update', DELETE: 'destroy' };

export function restLayers(
  route: Route,
  made: ProjectClass | undefined,
  bases: string[],
  options?: ReadonlyMap<string, Term>,
): Layer[] {
  const { world, closure, point } = route;
  const marks = marksOf(closure);
  const apiView = marks.findIndex((mark) => markName(mark) === 'api_view');
  if (apiView < 0 && !bases.some((base) => /^(?:rest_framework|drf_|dj_rest|knox|djoser)/.test(base))) return [];
  const isAction = marks.some((mark) => markName(mark) === 'action');
  // `@permission_classes` is read by the `@api_view` above it, and by nothing else.
  const marked = marks.find(
    (mark, index) =>
      (markName(mark) === 'permission_classes' && apiView >= 0 && index > apiView) ||
      (markName(mark) === 'action' && mark.annotation.args.some(({ name }) => name === 'permission_classes')),
  );
  const field = made && world.field(made, 'permission_classes');
  const chooser = made && world.methods(made, 'get_permissions')[0];
  const isReplaced = made !== undefined && replacesChecks(world, made);
  const setting = settingsOf(world).get('REST_FRAMEWORK');
  const defaults = setting && world.entries(setting.value).get('DEFAULT_PERMISSION_CLASSES');
  const fieldFile = field?.owner.parts[0]?.file.path;
  let spot: Spot = setting && defaults ? lineMatching(world, setting.file, 'DEFAULT_PERMISSION_CLASSES') : point;
  if (field && fieldFile) spot = spotOfCall({ file: fieldFile, at: field.field.at });
  if (marked) spot = spotOf(marked);
  else if (chooser) spot = spotOfCall({ file: chooser.file.path, at: chooser.ir.at });

  const run = (visit: Visit): void => {
    const self = visit.view ?? { key: 'view' };
    const isDetail = visit.path.matches(/<[^/]*>\/?$/);
    const isOwnAction = isAction || (made && closure && !HOOKS.test(closure.ir.name));
    const action = isOwnAction ? closure?.ir.name : (ACTIONS[point.method] ?? (isDetail ? 'retrieve' : 'list'));
    writeMember(visit, self, 'action', constant(action ?? null));
    const call = marked && argumentsOfMark(visit, marked);
    const own = field && made ? world.member(made, 'permission_classes') : undefined;
    const isForAnyone =
      !own &&
      bases.some((base) => /Token\w*View$|ObtainAuthToken$|\.(?:Login|Register|Spectacular\w+)View$/.test(base));
    const fallback = isForAnyone
      ? list([])
      : list((defaults?.items ?? []).map((item) => (textIn(item) ? classNamed(world, textIn(item) as string) : item)));
    const listed =
      call?.named.get('permission_classes') ?? call?.args[0] ?? options?.get('permission_classes') ?? own ?? fallback;
    writeMember(visit, self, 'permission_classes', listed);
    const current = (): Term => visit.state?.store.get(`${self.key}.permission_classes`) ?? listed;
    visit.intercept = ({ name, receiver }) => (name === 'get_permissions' && !receiver ? current() : undefined);
    const chosen = chooser ? callTerm(visit, { callable: { closure: chooser, self } }, { name: '', args: [] }) : listed;
    visit.intercept = undefined;
    const isInherited =
      chosen === fallback && bases.some((base) => /View(?:Set)?$/.test(base) && !base.startsWith('rest_framework.'));
    if ((isInherited || isReplaced) && isLucky(visit, 'the view may have other permissions than these')) return;
    if (missesList(visit, chosen) || (chosen === fallback && defaults && missesList(visit, defaults))) return;
    const isEmpty = chosen.shape?.kind === 'object' && chosen.shape.form === 'list' && !chosen.shape.cells?.has('0');
    if (!chosen.items && !isEmpty) doubt(visit, 'its permission classes were not read');
    if (chosen !== fallback && (isEmpty || chosen.items?.length === 0)) runLibraryGuard(visit, 'permissions.AllowAny');
    for (const permission of chosen.items ?? []) {
      if (chosen !== fallback && lastPart(permission.path) === 'AllowAny')
        runLibraryGuard(visit, 'permissions.AllowAny');
      demand(visit, allows(visit, permission, self, 'has_permission'));
    }
    const callsGetObject =
      !closure ||
      /^(?:perform_|get_object)/.test(closure.ir.name) ||
      world.once(closure.ir, 'gets object', () => /"(?:get_object|super)"/.test(JSON.stringify(closure.ir.body)));
    if (!visit.path.matches(/</) || !callsGetObject) return;
    for (const permission of chosen.items ?? [])
      demand(visit, allows(visit, permission, self, 'has_object_permission'));
    const scoped = made && !closure ? methodOf(visit, self, 'get_queryset') : undefined;
    if (scoped && callTerm(visit, scoped, { name: '', args: [] }).role)
      visit.seen.scoped ??= {
        ...spotOfCall({
          file: scoped.callable?.closure.file.path ?? point.file,
          at: scoped.callable?.closure.ir.at ?? 0,
        }),
        note: "get_queryset looks only among the caller's own",
      };
  };
  return [{ spot, name: 'permission_classes', run }];
}

/** Whether the view computes its `permission_classes`, or has a method that may leave them unasked. */
function replacesChecks(world: World, made: ProjectClass): boolean {
  const mayLeaveOut = (name: string): boolean =>
    world.methods(made, name).some(({ ir: { body } }) => {
      const inherited = body.findIndex((each) => outlineOf([each]).calls.includes(name));
      return inherited < 0 || body[inherited]?.kind === 'if' || outlineOf(body.slice(0, inherited)).exits;
    });
  return world.once(
    made,
    'replaces checks ',
    () => world.methods(made, 'permission_classes').length > 0 || ['initial', 'check_permissions'].some(mayLeaveOut),
  );
}

function allows(visit: Visit, permission: Term, view: Term, asked: string): Term {
  const [left = {}, right = {}] = permission.made?.args ?? [];
  const operator = /^operator\.(or|and|invert|not)/.exec(permission.path ?? '')?.[1];
  const side = (term: Term) => (): Term => allows(visit, term, view, asked);
  if (operator === 'or') return pick(visit, side(left)(), () => constant(true), side(right));
  if (operator === 'and') return pick(visit, side(left)(), side(right), () => constant(false));
  if (operator) return negated(visit, side(left)());
  const made = classIn(permission);
  const bases = made ? visit.world.ancestry(made).library : [permission.path ?? ''];
  const inherited = (): Term =>
    asked === 'has_permission'
      ? ofLibrary(visit, bases[0] ?? 'BasePermission', nameOf(permission), modelPermission(visit, made))
      : constant(true);
  const method = made && methodOf(visit, permission.class ? permission : visit.world.instance(made), asked);
  if (!method) return inherited();
  visit.intercept = ({ name, receiver }) => (name === asked && !receiver ? inherited() : undefined);
  const result = callTerm(visit, method, {
    name: asked,
    args: [REQUEST, view, { input: 'pk', made: { args: [], named: new Map() } }],
  });
  visit.intercept = undefined;
  return result;
}

/** What the method needs of a model, by the class's own `perms_map` if it has one. */
function modelPermission({ world, point }: Visit, made: ProjectClass | undefined): string | undefined {
  const map = made && world.field(made, 'perms_map') && world.member(made, 'perms_map');
  const listed = map && world.entries(map).get(point.method);
  if (!listed) return MODEL_PERMISSIONS[point.method];
  return textIn(listed.items?.[0])?.replace(/%\(app_label\)s\.|_%\(model_name\)s/g, '');
}

function ofLibrary(visit: Visit, path: string, name: string, needed: string | undefined): Term {
  const { method } = visit.point;
  switch (lastPart(path)) {
    case 'AllowAny':
    case 'BasePermission':
      return constant(true);
    case 'IsAuthenticated':
      return signedInTest(visit);
    case 'IsAdminUser':
      return privilegeTest(visit, ['IsAdminUser']);
    case 'IsAuthenticatedOrReadOnly':
      return SAFE.includes(method) ? constant(true) : signedInTest(visit);
    case 'DjangoModelPermissionsOrAnonReadOnly':
      return needed ? privilegeTest(visit, [needed]) : constant(true);
    case 'DjangoModelPermissions':
    case 'DjangoObjectPermissions':
      return needed ? privilegeTest(visit, [needed]) : signedInTest(visit);
    default:
      if (!runLibraryGuard(visit, path)) doubt(visit, `${name} is outside the project and has no rule`);
      return constant(true);
  }
}
