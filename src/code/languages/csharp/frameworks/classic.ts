// ASP.NET before Core: HTTP handlers, Web Forms pages and web services.
import { posix } from 'node:path';
import type { ClassIR, FunctionIR } from '../../../ir/ir.js';
import { lastName } from '../../../ir/walk.js';
import type { Declared, Framework, SourceFile, Wiring } from '../../../wiring/framework.js';
import { scanTags } from '../../markup/tags.js';
import { attributesNamed, bindParameters } from './bindings.js';

const SERVED = /\.(ashx|aspx|asmx)(\.cs)?$/i;
const PAGE_EVENT = /^(Page_(Load|Init|PreInit|PreRender)|On(Load|Init|PreRender))$/;

export const classic: Framework = {
  revise(entries, wiring) {
    const configured = configuredHandlers(wiring);
    const mayServe = ({ path, facts }: SourceFile): boolean =>
      SERVED.test(path) || facts.functions.some(({ name }) => /^ProcessRequest(Async)?$/.test(name));
    const found = [...wiring.files.values()].filter(mayServe).flatMap((file) =>
      file.ir.classes.flatMap((owner) => {
        const page = SERVED.test(file.path) ? [{ method: 'ANY', path: addressOf(file.path, wiring) }] : undefined;
        const addresses = configured.get(owner.name) ?? page ?? [{ method: 'ANY', path: '*' }];
        return owner.methods.flatMap((index) => addresses.flatMap((address) => entryOf(file, owner, index, address)));
      }),
    );
    return [...entries, ...found];
  },
};

interface Address {
  method: string;
  path: string;
}

function entryOf(file: SourceFile, owner: ClassIR, index: number, { method: verb, path }: Address): Declared[] {
  const method = file.ir.functions[index] as FunctionIR;
  const entry = { type: 'http', framework: 'aspnet', file: file.path, at: method.at, function: index } as const;
  if (attributesNamed(method, /^WebMethod$/).length > 0)
    return [{ ...entry, method: 'POST', path: [path, method.name], bindings: bindParameters(method) }];
  const types = method.parameters.map(({ type }) => (type ? lastName(type) : ''));
  const isHandler =
    /^ProcessRequest(Async)?$/.test(method.name) && /^HttpContext/.test(types[0] ?? '') && !owner.abstract;
  // A control's event is raised by a post to its page.
  const isEvent =
    /\.aspx/i.test(file.path) &&
    (PAGE_EVENT.test(method.name) || (types.length === 2 && types[1]?.endsWith('EventArgs')));
  if (!isHandler && !isEvent) return [];
  return [{ ...entry, method: isEvent && !PAGE_EVENT.test(method.name) ? 'POST' : verb, path: [path], bindings: [] }];
}

/** From the folder of the nearest project or configuration. */
function addressOf(file: string, { project }: Wiring): string {
  const roots = project.paths
    .filter((path) => /\.csproj$|(^|\/)global\.asax$/i.test(path))
    .map((path) => posix.dirname(path));
  const root = roots
    .filter((folder) => file.startsWith(`${folder}/`))
    .sort()
    .at(-1);
  return file.slice(root ? root.length : 0).replace(/\.cs$/i, '');
}

/** By the last name of each class, what `web.config` sends to it. */
function configuredHandlers({ project }: Wiring): Map<string, Address[]> {
  const handlers = new Map<string, Address[]>();
  for (const file of project.paths.filter((path) => /(^|\/)web\.config$/i.test(path))) {
    for (const { name, attributes } of scanTags(project.read(file) ?? '')) {
      const [path, verbs = '*', type] = ['path', 'verb', 'type'].map((key) => attributes.get(key)?.value);
      const owner = type?.split(',')[0]?.split('.').at(-1)?.trim();
      if (name === 'add' && path && owner)
        handlers.set(
          owner,
          verbs.split(',').map((verb) => ({ method: verb.trim().replace('*', 'ANY'), path })),
        );
    }
  }
  return handlers;
}

/** The code of a handler or service that is written inside its own file, less its directives. */
export function withoutDirectives(text: string): string | undefined {
  const code = text.replace(/<%@[^%]*%>/g, (directive) => directive.replace(/[^\n]/g, ' '));
  return code.trim() ? code : undefined;
}
