import type { Builder } from '../../../ir/builder.js';
import type { ClassIR, Expr, FunctionIR, Parameter } from '../../../ir/ir.js';
import * as make from '../../../ir/make.js';
import { lastName } from '../../../ir/walk.js';
import type { Framework } from '../../../wiring/framework.js';
import type { Binding } from '../../language.js';
import { annotationName, elementValues, findAnnotation } from '../annotations.js';
import { type Candidate, type FoundEntry, HTML_BODY, importsFrom, returnsText, typeName } from './entries.js';
import { isHtml } from './spring.js';

const VERBS = ['GET', 'POST', 'PUT', 'DELETE', 'PATCH', 'HEAD', 'OPTIONS'];
const PACKAGES = /^(javax|jakarta)\.ws\.rs/;

/** The global name under which a locator's file publishes the path of the class that it returns. */
const locatorName = (resource: string): string => `jax-rs#${resource}`;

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
      path: [prefixOf(owner), pathOf(method) ?? ''],
      at: verb.at,
      bindings: method.parameters.map(bindingOf),
      returns: isPage ? HTML_BODY : undefined,
    },
  ];
}

function pathOf(subject: ClassIR | FunctionIR): Expr | undefined {
  return elementValues(findAnnotation(subject, 'Path'), 'value')[0];
}

function prefixOf(resource: ClassIR): Expr {
  return pathOf(resource) ?? make.symbol(locatorName(resource.name));
}

function bindingOf(parameter: Parameter): Binding {
  const isSupplied = findAnnotation(parameter, 'Context', 'Suspended', 'Auth');
  return isSupplied || /^(UriInfo|SecurityContext|HttpHeaders)$/.test(typeName(parameter)) ? 'declared' : 'input';
}

/** A method with a path and no verb hands the rest of the request to the sub-resource that it returns. */
export function defineLocators(builder: Builder): void {
  const { classes, functions, imports } = builder.file;
  if (!imports.some((name) => PACKAGES.test(name))) return;
  for (const method of functions) {
    const path = pathOf(method);
    const owner = classes[method.owner ?? -1];
    if (!path || !owner || !method.returnType || findAnnotation(method, ...VERBS)) continue;
    const name = locatorName(lastName(method.returnType));
    builder.define(name, { kind: 'concat', parts: [prefixOf(owner), make.constant('/'), path] }, name);
  }
}

export const applicationPath: Framework = {
  finish(wiring) {
    const applications = ['Application', 'ResourceConfig'].flatMap((name) => wiring.classesExtending(name));
    for (const { ir, file } of applications) {
      const [path] = elementValues(findAnnotation(ir, 'ApplicationPath'), 'value');
      const prefix = path && wiring.text(wiring.evaluate(path, file));
      if (prefix) wiring.prefixDeclared('jax-rs', prefix.replace(/\/?\*$/, ''));
    }
  },
};
