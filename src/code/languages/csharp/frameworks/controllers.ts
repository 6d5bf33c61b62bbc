import type { Value } from '../../../flow/values/values.js';
import type { Annotation } from '../../../ir/ir.js';
import { constantText, lastName } from '../../../ir/walk.js';
import { MAX_ANNOTATION_CHOICES } from '../../../limits.js';
import type { Framework, HandlerFunction, ProjectClass, Wiring } from '../../../wiring/framework.js';
import { MAX_CONTROLLER_ANCESTORS } from '../../limits.js';
import { attributesNamed, bindParameters } from './bindings.js';

const DEFAULT_PATTERN = '{controller}/{action}/{id?}';
const DEFAULT_AREA_PATTERN = `{area}/${DEFAULT_PATTERN}`;
const VERSION = /\{\w+:apiVersion\}/;
const VERB = /^Http(Get|Post|Put|Delete|Patch|Head|Options)$/;

const conventionalPatterns = new WeakMap<Wiring, string[]>();
/** The Web API of classic ASP.NET has a pattern of its own, and takes the method from an action's name. */
const webApiPatterns = new WeakMap<Wiring, string>();

export const controllers: Framework = {
  onCall(call, wiring) {
    if (call.name === 'MapHttpRoute') {
      const template = wiring.text(call.named.get('routeTemplate') ?? call.args[1]);
      if (template && !webApiPatterns.has(wiring)) webApiPatterns.set(wiring, template);
      return call.result;
    }
    if (!/^Map(Area)?(Controller)?Route$/.test(call.name)) return undefined;
    const pattern = wiring.text(
      call.named.get('pattern') ??
        call.named.get('template') ??
        call.named.get('url') ??
        call.args[call.name.includes('Area') ? 2 : 1],
    );
    if (pattern?.includes('{action'))
      conventionalPatterns.set(wiring, [...(conventionalPatterns.get(wiring) ?? []), pattern]);
    return call.result;
  },
  finish(wiring) {
    const found = ['Controller', 'ControllerBase', 'ApiController'].flatMap((name) => wiring.classesExtending(name));
    const plain = [...wiring.files.values()].flatMap(({ path, facts }) =>
      facts.classes
        .filter(
          ({ name, bases }) =>
            bases.length === 0 && name.endsWith('Controller') && facts.annotations.some((each) => VERB.test(each)),
        )
        .flatMap(({ name }) => wiring.classOf(wiring.evaluate({ kind: 'name', name }, path)) ?? []),
    );
    for (const controller of new Map([...found, ...plain].map((each) => [each.ir, each])).values()) {
      if (controller.ir.abstract || attributesNamed(controller.ir, /^NonController$/).length > 0) continue;
      for (const handler of wiring.methodsOf(controller.value)) {
        const action = wiring.functionOf(handler);
        if (action && isAction(action)) addAction(controller, action, handler, wiring);
      }
    }
  },
};

function isAction({ ir }: HandlerFunction): boolean {
  return (
    Boolean(ir.exported) &&
    !ir.static &&
    !/^(OnAction|Dispose$)/.test(ir.name) &&
    attributesNamed(ir, /^NonAction$/).length === 0
  );
}

function addAction(controller: ProjectClass, action: HandlerFunction, handler: Value, wiring: Wiring): void {
  const textOf = (attribute: Annotation | undefined, file: string): string | undefined => {
    const argument = attribute?.args.find(({ name }) => name === undefined || name === 'template');
    return argument && wiring.text(wiring.evaluate(argument.value, file));
  };
  const inherited = (name: RegExp): string[] => {
    const holder = lineageOf(controller, wiring).find(({ ir }) => attributesNamed(ir, name).length > 0);
    return holder ? attributesNamed(holder.ir, name).flatMap((attribute) => textOf(attribute, holder.file) ?? []) : [];
  };
  const tokens: Record<string, string | undefined> = {
    controller: controller.ir.name.replace(/Controller$/, ''),
    action: textOf(attributesNamed(action.ir, /^ActionName$/)[0], action.file) ?? action.ir.name.replace(/Async$/, ''),
    area: inherited(/^Area$/)[0],
  };
  const prefixes = inherited(/^Route(Prefix)?$/).slice(0, MAX_ANNOTATION_CHOICES);
  const routes = attributesNamed(action.ir, /^Route$/)
    .slice(0, MAX_ANNOTATION_CHOICES)
    .map((attribute) => textOf(attribute, action.file));
  const verbs = attributesNamed(action.ir, VERB).slice(0, MAX_ANNOTATION_CHOICES);
  const isWebApi =
    controller.libraryBases.length > 0 &&
    lineageOf(controller, wiring).some(({ ir }) => ir.bases.map(lastName).includes('ApiController'));
  const accepted = attributesNamed(action.ir, /^AcceptVerbs$/).flatMap(({ args }) =>
    args.flatMap(({ name, value }) => (name ? [] : (constantText(value) ?? lastName(value)))),
  );
  const unstated = isWebApi ? (/^(Get|Post|Put|Delete|Patch|Head|Options)/.exec(action.ir.name)?.[0] ?? 'POST') : 'ANY';
  const versions = inherited(/^ApiVersion$/).slice(0, MAX_ANNOTATION_CHOICES);
  const mapped = attributesNamed(action.ir, /^MapToApiVersion$/).flatMap(
    (attribute) => textOf(attribute, action.file) ?? [],
  );
  const withVersions = (template: string): string[] =>
    VERSION.test(template) && versions.length > 0
      ? (mapped.length > 0 ? mapped : versions).map((version) => template.replace(VERSION, version.replace(/\.0$/, '')))
      : [template];
  const guards = [...lineageOf(controller, wiring).map(({ ir }) => ir), action.ir].flatMap(
    (subject) => subject.annotations ?? [],
  );

  for (const verb of verbs.length > 0 ? verbs : [undefined]) {
    const own = textOf(verb, action.file);
    const templates = own !== undefined || routes.length === 0 ? [own] : routes;
    const conventional = isWebApi
      ? (webApiPatterns.get(wiring) ?? 'api/{controller}/{id}')
      : patternOf(tokens.area, wiring);
    const methods = verb ? [lastName(verb.target).slice(4)] : accepted.length > 0 ? accepted : [unstated];
    const full = templates.flatMap((each) => fullTemplates(prefixes, each, conventional)).flatMap(withVersions);
    for (const [template, method] of full.flatMap((each) => methods.map((name) => [each, name] as const))) {
      wiring.route({
        type: 'http',
        framework: 'aspnetcore',
        method,
        path: template.replace(
          /[[{](controller|action|area)([=:][^}]*)?[\]}]/gi,
          (all, name: string) => tokens[name.toLowerCase()] ?? all,
        ),
        handler,
        middleware: guards
          .map(({ target }) => lastName(target))
          .filter((name) => !/^(Http|Route)/.test(name))
          .map((name) => wiring.constant(name)),
        bind: ({ ir }) => bindParameters(ir),
        file: action.file,
        at: verb?.at ?? action.ir.at,
      });
    }
  }
}

function fullTemplates(prefixes: string[], template: string | undefined, conventional: string): string[] {
  if (template !== undefined && (/^~?\//.test(template) || prefixes.length === 0)) return [template.replace(/^~/, '')];
  if (prefixes.length > 0) return prefixes.map((prefix) => (template ? `${prefix}/${template}` : prefix));
  return [conventional];
}

function patternOf(area: string | undefined, wiring: Wiring): string {
  const pattern = conventionalPatterns.get(wiring)?.find((each) => each.includes('{area') === (area !== undefined));
  return pattern ?? (area ? DEFAULT_AREA_PATTERN : DEFAULT_PATTERN);
}

/** The class, then its parents in the project. */
function lineageOf(made: ProjectClass, wiring: Wiring): ProjectClass[] {
  const lineage = [made];
  for (const { ir, file } of lineage) {
    const parent = ir.bases[0] && wiring.classOf(wiring.evaluate(ir.bases[0], file));
    if (parent && lineage.length <= MAX_CONTROLLER_ANCESTORS) lineage.push(parent);
  }
  return lineage;
}
