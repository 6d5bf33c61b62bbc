// What only the whole project shows of Spring's routes: composed annotations, and controllers that inherit their methods.
import { escapeRegExp } from '../../../../core/escape.js';
import type { Annotation } from '../../../ir/ir.js';
import type { Declared, Framework, Wiring } from '../../../wiring/framework.js';
import { classesUsing, descendantsOf, type Home, homeOf, inheritedBy, textOn } from '../../inherited-routes.js';
import { annotationName, findAnnotation } from '../annotations.js';
import { MAPPING, pathsOf, springEntries } from './spring.js';

export const springClasses: Framework = {
  revise(entries, wiring) {
    const composed = composedAnnotations(wiring);
    const expand = <Subject extends { annotations?: Annotation[] }>(subject: Subject): Subject => ({
      ...subject,
      annotations: subject.annotations?.flatMap((used) => [
        used,
        ...(composed.get(annotationName(used)) ?? []).map((meta) => ({
          ...meta,
          args: [...used.args, ...meta.args],
          at: used.at,
        })),
      ]),
    });
    const users =
      composed.size > 0
        ? classesUsing(new RegExp(`^(${[...composed.keys()].map(escapeRegExp).join('|')})$`), wiring)
        : [];
    const again = users.flatMap((home) =>
      home.owner.methods.flatMap((index) => {
        const method = home.file.ir.functions[index];
        const found = method
          ? springEntries({ file: home.file, owner: expand(home.owner), method: expand(method) })
          : [];
        return found.map(
          (entry): Declared => ({
            ...entry,
            path: entry.path.map((part) => textOn(home, part, wiring)),
            file: home.file.path,
            function: index,
          }),
        );
      }),
    );
    const redone = new Set(users.map(({ file }) => file.path));
    const kept = entries.filter((entry) => !isSpring(entry) || !redone.has(entry.file));
    return [...kept, ...again].flatMap((entry) => (isSpring(entry) ? asInherited(entry, expand, wiring) : entry));
  },
};

function isSpring({ framework, type }: Declared): boolean {
  return framework === 'spring' && type === 'http';
}

/** The project's annotations that carry a mapping, each with what it carries. */
function composedAnnotations(wiring: Wiring): Map<string, Annotation[]> {
  const used = new Set([...wiring.files.values()].flatMap(({ facts }) => facts.annotations));
  const declaring = [...wiring.files.values()].filter(
    ({ facts }) =>
      facts.annotations.some((name) => MAPPING.test(name)) && facts.classes.some(({ name }) => used.has(name)),
  );
  return new Map(
    declaring
      .flatMap(({ ir }) => ir.classes)
      .filter(
        ({ name, annotations }) => used.has(name) && annotations?.some((each) => MAPPING.test(annotationName(each))),
      )
      .map(({ name, annotations = [] }) => [name, annotations]),
  );
}

/** A method of an interface or an abstract class is served by each controller below it, under that one's prefix. */
function asInherited(entry: Declared, expand: (owner: Home['owner']) => Home['owner'], wiring: Wiring): Declared[] {
  const home = homeOf(entry, wiring);
  if (!home || (findAnnotation(home.owner, 'Controller', 'RestController') && !home.owner.abstract)) return [entry];
  const served = descendantsOf(home.owner.name, wiring).flatMap((child) => {
    if (child.owner.abstract) return [];
    const inherited = inheritedBy(child, entry, wiring);
    const own = child.file.ir.functions[inherited.function];
    if (inherited.registered && own?.annotations?.some((each) => MAPPING.test(annotationName(each))))
      return [undefined];
    const mapping = findAnnotation(expand(child.owner), 'RequestMapping');
    const prefixes = mapping ? pathsOf(mapping).map((part) => textOn(child, part, wiring)) : entry.path.slice(0, 1);
    return prefixes.map((prefix) => ({ ...inherited, path: [prefix, ...entry.path.slice(1)] }));
  });
  return served.length > 0 ? served.filter((each) => each !== undefined) : [entry];
}
