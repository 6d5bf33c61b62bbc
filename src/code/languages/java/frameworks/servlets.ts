import type { DeclaredEntry, DeclaringFile } from '../../../contract/language.js';
import type { Value } from '../../../flow/values/values.js';
import { LineTable } from '../../../ir/position.js';
import type { Framework, Place, Wiring } from '../../../wiring/framework.js';
import { classesUsing, textOn } from '../../inherited-routes.js';
import { scanTags } from '../../markup/tags.js';
import { elementValues, findAnnotation } from '../annotations.js';
import type { Candidate, FoundEntry } from './entries.js';

const HANDLERS = new Map([
  ...['Get', 'Post', 'Put', 'Delete', 'Patch', 'Head', 'Options'].map(
    (verb) => [`do${verb}`, verb.toUpperCase()] as const,
  ),
  ['service', 'ANY'],
  ['doFilter', 'ANY'],
  ['doFilterInternal', 'ANY'],
]);

export function servletEntries({ owner, method }: Candidate): FoundEntry[] {
  const verb = HANDLERS.get(method.name);
  const mapping = verb && findAnnotation(owner, 'WebServlet', 'WebFilter');
  if (!verb || !mapping) return [];
  return elementValues(mapping, 'value', 'urlPatterns').map((path) => ({
    type: 'http',
    framework: 'servlet',
    method: verb,
    path: [path],
    at: method.at,
    bindings: [],
  }));
}

/** The container serves every page under the web root, except those in WEB-INF. */
export function pageEntries({ path, ir }: DeclaringFile): DeclaredEntry[] {
  const at = ir.functions[0]?.at ?? 0;
  if (!/\.jspx?$/i.test(path) || /(^|\/)WEB-INF\//i.test(path)) return [];
  const served = path.replace(/^(.*\/)?(webapp|WebContent|WebRoot|web|META-INF\/resources)\//i, '');
  return [{ type: 'http', framework: 'jsp', method: 'ANY', path: [served], at, function: 0, bindings: [] }];
}

export const servlets: Framework = {
  onCall(call, wiring) {
    const { name, args } = call;
    if (!/^(ServletRegistrationBean|addServlet|addMapping|addUrlMappings)$/.test(name)) return undefined;
    const made = name.endsWith('Mapping') || name.endsWith('Mappings') ? wiring.madeBy(call.receiver) : call;
    const servlet = made?.args
      .map((value) => wiring.madeBy(value)?.args[0] ?? value)
      .find((value) => wiring.classOf(value));
    for (const path of args.flatMap((value) => wiring.texts(value)).filter((text) => /^[/*]/.test(text)))
      addServlet(servlet, path, call, wiring);
    return undefined;
  },

  finish(wiring) {
    // A servlet that has no handler of its own inherits one, which must run as that servlet.
    for (const home of classesUsing(/^WebServlet$/, wiring)) {
      const { file, owner } = home;
      const mapping = findAnnotation(owner, 'WebServlet');
      if (!mapping || owner.methods.some((index) => HANDLERS.has(file.ir.functions[index]?.name ?? ''))) continue;
      const servlet = wiring.evaluate({ kind: 'name', name: owner.name }, file.path);
      for (const path of elementValues(mapping, 'value', 'urlPatterns'))
        addServlet(servlet, textOn(home, path, wiring), { file: file.path, at: owner.at }, wiring);
    }
    for (const file of ['web.xml', 'web-fragment.xml'].flatMap((name) => wiring.project.endingIn(name))) {
      readDescriptor(file, wiring.project.read(file) ?? '', wiring);
    }
  },
};

function readDescriptor(file: string, text: string, wiring: Wiring): void {
  const classes = new Map<string, string>();
  const mappings: { name: string; path: string; offset: number }[] = [];
  const tags = scanTags(text);
  let name = '';
  tags.forEach((tag, index) => {
    if (tag.closing) return;
    const content = text.slice(tag.end, tags[index + 1]?.start).trim();
    if (/^(servlet|filter)-name$/.test(tag.name)) name = `${tag.name} ${content}`;
    else if (/^(servlet|filter)-class$/.test(tag.name)) classes.set(name, content);
    else if (tag.name === 'url-pattern') mappings.push({ name, path: content, offset: tag.start });
    else if (/^(security-constraint|jsp-config)$/.test(tag.name)) name = '';
  });
  const lines = new LineTable(text);
  for (const { name, path, offset } of mappings) {
    const className = classes.get(name) ?? '';
    if (/jersey|resteasy|cxf/i.test(className)) wiring.prefixDeclared('jax-rs', path.replace(/\/?\*$/, ''));
    addServlet(className ? wiring.global(className) : undefined, path, { file, at: lines.at(offset) }, wiring);
  }
}

function addServlet(servlet: Value | undefined, path: string, { file, at }: Place, wiring: Wiring): void {
  for (const [name, method] of servlet ? HANDLERS : []) {
    const handler = wiring.member(servlet, name);
    if (wiring.functionOf(handler))
      wiring.route({ type: 'http', framework: 'servlet', method, path, handler, bind: () => [], file, at });
  }
}
