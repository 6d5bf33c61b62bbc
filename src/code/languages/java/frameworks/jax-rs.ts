import type { Binding } from '../../../contract/language.js';
import type { ClassIR, Expr, FunctionIR, Parameter } from '../../../ir/ir.js';
import { lastName, walkExpr, walkStatements } from '../../../ir/walk.js';
import { MAX_ANNOTATION_CHOICES } from '../../../limits.js';
import type { Declared, Framework, Wiring } from '../../../wiring/framework.js';
import { joinPaths } from '../../../wiring/routes.js';
import { classesUsing, descendantsOf, type Home, homeOf, inheritedBy, textOn } from '../../inherited-routes.js';
import { annotationName, elementValues, findAnnotation } from '../annotations.js';
import { type Candidate, type FoundEntry, HTML_BODY, importsFrom, returnsText, typeName } from './entries.js';
import { isHtml } from './spring.js';

const VERBS = ['GET', 'POST', 'PUT', 'DELETE', 'PATCH', 'HEAD', 'OPTIONS'];
/** Locators of one resource, and those in a row, that are followed. */
const MAX_LOCATORS = 5;
const PACKAGES = /^(javax|jakarta)\.ws\.rs/;

export function jaxRsEntries({ file, owner, method }: Candidate): FoundEntry[] {
  const verb = findAnnotation(method, ...VERBS);
  if (!verb || !importsFrom(file, PACKAGES) || findAnnotation(owner, 'RegisterRestClient')) return [];
  const produced = elementValues(findAnnotation(method, 'Produces') ?? findAnnotation(owner, 'Produces'), 'value');
  const isPage = produced.some(isHtml) || (produced.length === 0 && returnsText(method));
  return [
    {
      type: 'http',
      framework: 'jax-rs',
      method: annotationName(verb),
      path: [pathOf(method) ?? ''],
      at: verb.at,
      bindings: method.parameters.map(bindingOf),
      returns: isPage ? HTML_BODY : undefined,
    },
  ];
}

function pathOf(subject: ClassIR | FunctionIR): Expr | undefined {
  return elementValues(findAnnotation(subject, 'Path'), 'value')[0];
}

function bindingOf(parameter: Parameter): Binding {
  const isSupplied = findAnnotation(parameter, 'Context', 'Suspended', 'Auth');
  return isSupplied || /^(UriInfo|SecurityContext|HttpHeaders)$/.test(typeName(parameter)) ? 'declared' : 'input';
}

interface Locator {
  home: Home;
  path: Expr;
  /** The names of the classes that it may return. */
  gives: string[];
}

/** A method with a path and no verb hands the rest of the request to the sub-resource that it returns. */
function locatorsIn(home: Home): Locator[] {
  return home.owner.methods.flatMap((index) => {
    const method = home.file.ir.functions[index] as FunctionIR;
    const path = pathOf(method);
    if (!path || findAnnotation(method, ...VERBS)) return [];
    const gives = method.returnType ? [lastName(method.returnType)] : [];
    const isVague = /^(Object|Class|)$/.test(gives[0] ?? '');
    const note = (expr: Expr): void => void gives.push(lastName(expr));
    if (isVague)
      walkStatements(method.body, {
        statement: (each) => (each.kind === 'return' ? walkExpr(each.value, { expr: note }) : undefined),
      });
    return [{ home, path, gives }];
  });
}

export const resourcePaths: Framework = {
  revise(entries, wiring) {
    const isResource = ({ framework }: Declared): boolean => framework === 'jax-rs';
    if (!entries.some(isResource)) return entries;
    const locators = classesUsing(/^Path$/, wiring).flatMap(locatorsIn);
    const prefixesOf = (home: Home, below: ClassIR[]): string[] => {
      const own = pathOf(home.owner);
      const above =
        below.includes(home.owner) || below.length > MAX_LOCATORS
          ? []
          : locators.filter(({ gives }) => gives.includes(home.owner.name));
      const located = above
        .slice(0, MAX_LOCATORS)
        .flatMap((locator) =>
          prefixesOf(locator.home, [...below, home.owner]).map((prefix) =>
            joinPaths([prefix, textOn(locator.home, locator.path, wiring)]),
          ),
        );
      return [...(own ? [textOn(home, own, wiring)] : []), ...located].slice(0, MAX_ANNOTATION_CHOICES);
    };
    const root = applicationPath(wiring);
    return entries.flatMap((entry) => {
      const home = isResource(entry) && homeOf(entry, wiring);
      if (!home) return [entry];
      const under = (served: Declared, owner: Home): Declared[] =>
        prefixesOf(owner, []).map((prefix) => ({ ...served, path: [root, prefix, ...entry.path] }));
      const inherited = descendantsOf(home.owner.name, wiring).flatMap((child) =>
        under(inheritedBy(child, entry, wiring), child),
      );
      const all = [...(home.owner.abstract && inherited.length > 0 ? [] : under(entry, home)), ...inherited];
      return all.length > 0 ? all : [{ ...entry, path: [root, '*', ...entry.path] }];
    });
  },
};

function applicationPath(wiring: Wiring): string {
  const [written] = classesUsing(/^ApplicationPath$/, wiring).flatMap((home) =>
    elementValues(findAnnotation(home.owner, 'ApplicationPath'), 'value').map((path) => textOn(home, path, wiring)),
  );
  return written?.replace(/\/?\*$/, '') ?? '';
}
