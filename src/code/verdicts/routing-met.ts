// What the rules about routes were tried on, and which of them fitted.
import type { LoadedFile } from '../index/program.js';
import { Resolver } from '../inventory/resolver.js';
import { type AnnotatedFile, fitsCall, listedForAnnotation } from '../inventory/route-rules.js';
import { dottedName } from '../ir/walk.js';
import type { Project } from '../project/project.js';
import type { Listed } from '../rules/routing.js';

export interface Met {
  name: string;
  fitting: Listed[];
}

export function callsMet(project: Project): Met[] {
  return project.start().calls.flatMap(({ file: path, symbol, name }) => {
    const file = project.files.get(path);
    if (!file) return [];
    const { rules, facts } = file;
    const listed = rules.routing.calls.get(name) ?? [];
    return {
      name: symbol ?? `*.${name}`,
      fitting: listed.filter((each) => fitsCall(each, symbol, facts.imports, rules)),
    };
  });
}

export function annotationsMet(project: Project): Met[] {
  return [...project.files.values()].filter(({ rules }) => rules.hasUserRules).flatMap(annotationsIn);
}

function annotationsIn({ ir, rules, language }: LoadedFile): Met[] {
  const resolver = new Resolver(ir, rules, language.semantics);
  const file: AnnotatedFile = { imports: ir.imports, symbolOf: (expr) => resolver.nameOf(expr) };
  const places = [
    ['mounts', ir.classes],
    ['routes', ir.functions],
    ['bindings', ir.functions.flatMap(({ parameters }) => parameters)],
  ] as const;
  return places.flatMap(([section, holders]) =>
    holders
      .flatMap(({ annotations = [] }) => annotations)
      .map((annotation) => ({
        name: file.symbolOf(annotation.target) ?? dottedName(annotation.target),
        fitting: listedForAnnotation(annotation, file, rules).filter((each) => each.section === section),
      })),
  );
}
