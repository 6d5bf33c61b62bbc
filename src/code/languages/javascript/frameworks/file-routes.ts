// Frameworks whose routes are their files' paths: Next.js, SvelteKit, Nuxt, Remix and Astro.

import type { Binding } from '../../../contract/language.js';
import type { Value } from '../../../flow/values/values.js';
import type { FunctionIR } from '../../../ir/ir.js';
import { positionOf } from '../../../ir/position.js';
import { constantText } from '../../../ir/walk.js';
import type { Framework, Route, Wiring } from '../../../wiring/framework.js';

/** What a file exports, and the method that it serves. */
type Exports = [name: string, method: string][];

interface Convention {
  framework: string;
  /** It gives the application's folder, and the file's place among the routes. */
  file: RegExp;
  /** The application must depend on such a package. A project with no manifest passes only if `isDistinct`. */
  package?: RegExp;
  isDistinct?: true;
  exports: Exports | ((file: string) => Exports);
  bindings: Binding[];
  path?(location: string): string;
}

const FIRST_LINE = positionOf(1, 1);
const VERBS: Exports = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'].map((verb) => [verb, verb]);
const NEXT = { framework: 'nextjs', package: /"next"\s*:/, isDistinct: true } as const;
const EVENT: Binding[] = [{ type: 'web.Event' }];
const NUXT_VERB = /\.(get|post|put|patch|delete|head|options)(?=(\.[jt]s)?$)/;

const CONVENTIONS: Convention[] = [
  {
    framework: 'nextjs',
    file: /^(.*?\/)??(?:src\/)?app\/(.*\/)?route\.[jt]sx?$/,
    exports: VERBS,
    bindings: [{ type: 'Request' }, 'input'],
  },
  {
    ...NEXT,
    file: /^(.*?\/)??(?:src\/)?app\/(.*\/)?page\.[jt]sx?$/,
    exports: [['default', 'GET']],
    bindings: ['input'],
  },
  {
    framework: 'nextjs',
    file: /^(.*?\/)??(?:src\/)?pages\/(api\/.+)\.[jt]sx?$/,
    exports: [['default', 'ANY']],
    bindings: [{ type: 'express.Request' }, { type: 'express.Response' }],
  },
  {
    ...NEXT,
    file: /^(.*?\/)??(?:src\/)?pages\/(.+)\.[jt]sx?$/,
    exports: [['getServerSideProps', 'GET']],
    bindings: [{ type: 'next.PageContext' }],
  },
  {
    framework: 'sveltekit',
    file: /^(.*?\/)??(?:src\/)?routes\/(.*\/)?\+server\.[jt]s$/,
    exports: [...VERBS, ['fallback', 'ANY']],
    bindings: EVENT,
  },
  {
    framework: 'sveltekit',
    file: /^(.*?\/)??(?:src\/)?routes\/(.*\/)?\+(?:page|layout)\.server\.[jt]s$/,
    exports: [
      ['load', 'GET'],
      ['actions', 'POST'],
    ],
    bindings: EVENT,
  },
  {
    framework: 'nuxt',
    file: /^(.*?\/)??server\/(?:routes\/|(?=api\/))(.+)\.[jt]s$/,
    package: /"(nuxt|nitropack|nitro)"\s*:/,
    exports: (file) => [['default', NUXT_VERB.exec(file)?.[1] ?? 'ANY']],
    bindings: [{ type: 'h3.Event' }],
    path: (location) => location.replace(NUXT_VERB, ''),
  },
  {
    framework: 'remix',
    file: /^(.*?\/)??app\/routes\/(.+?)(?:\/route)?\.[jt]sx?$/,
    package: /"(@remix-run\/\w+|@react-router\/\w+)"\s*:/,
    exports: [
      ['loader', 'GET'],
      ['action', 'POST'],
    ],
    bindings: EVENT,
    path: (location) =>
      location
        .split(/\/|\.(?!\])/)
        .filter((part) => !part.startsWith('_'))
        .map((part) => (part === '$' ? '*' : part.replace('$', ':').replace(/[_+]$|[[\]]/g, '')))
        .join('/'),
  },
  {
    framework: 'astro',
    file: /^(.*?\/)??src\/pages\/(.+)\.[jt]s$/,
    package: /"astro"\s*:/,
    exports: [...VERBS, ['ALL', 'ANY']],
    bindings: EVENT,
  },
];

export const fileRoutes: Framework = {
  finish(wiring) {
    const { project } = wiring;
    for (const file of wiring.files.keys()) {
      for (const convention of CONVENTIONS) {
        const [matched, root = '', location = ''] = convention.file.exec(file) ?? [];
        const manifest = matched && (project.read(`${root}package.json`) ?? project.read('package.json'));
        const isUsed = manifest
          ? (convention.package?.test(manifest) ?? true)
          : !convention.package || convention.isDistinct;
        if (matched && isUsed) addRoutes(convention, file, root, location, wiring);
      }
      addServerActions(file, wiring);
    }
  },
};

function addRoutes(convention: Convention, file: string, root: string, location: string, wiring: Wiring): void {
  const { framework, exports, bindings } = convention;
  const module = wiring.module(file);
  // A folder in parentheses only groups files, and one behind @ is a slot of its parent.
  const segments = (convention.path?.(location) ?? location)
    .split('/')
    .filter((segment) => segment && !/^\(.*\)$|^@/.test(segment));
  if (segments.at(-1) === 'index' && framework !== 'sveltekit') segments.pop();
  const path = [framework === 'nextjs' ? basePathOf(root, wiring) : '', ...segments].join('/') || '/';
  const add = (method: string, ending: string, handler: Value | undefined): void => {
    const found = wiring.functionOf(handler);
    if (!found && (!handler || handler === module)) return;
    const at = found?.file === file ? found.ir.at : FIRST_LINE;
    wiring.route({ type: 'http', framework, method, path: path + ending, file, at, handler, bind: () => bindings });
  };
  for (const [name, method] of typeof exports === 'function' ? exports(file) : exports) {
    const exported = wiring.member(module, name) ?? (name === 'default' ? module : undefined);
    if (name !== 'actions') add(method, '', exported);
    else
      for (const [action, handler] of wiring.entries(exported))
        add(method, action === 'default' ? '' : `?/${action}`, handler);
  }
}

function basePathOf(root: string, { project }: Wiring): string {
  const config = ['js', 'mjs', 'ts'].map((ending) => project.read(`${root}next.config.${ending}`)).find(Boolean);
  return /^[^/\n]*\bbasePath:\s*['"](\/[^'"\n]*)['"]/m.exec(config ?? '')?.[1] ?? '';
}

function isForServer({ body }: FunctionIR): boolean {
  return body.some((statement) => statement.kind === 'evaluate' && constantText(statement.value) === 'use server');
}

/** A browser can call what a `'use server'` file exports, and any function that starts so, with arguments of its choice. */
function addServerActions(file: string, wiring: Wiring): void {
  const source = wiring.files.get(file);
  if (!source?.facts.directives?.includes('use server')) return;
  const add = (path: string, handler: Value): void => {
    const found = wiring.functionOf(handler);
    const bind: Route['bind'] = ({ ir }) => ir.parameters.map(() => 'input');
    if (found)
      wiring.route({
        type: 'rpc',
        framework: 'nextjs',
        method: 'POST',
        path,
        file: found.file,
        at: found.ir.at,
        handler,
        bind,
      });
  };
  for (const [index, ir] of source.ir.functions.entries()) {
    if (!isForServer(ir)) continue;
    if (index > 0) add(ir.name || 'action', wiring.functionAt(file, index));
    else for (const [name, handler] of wiring.entries(wiring.module(file))) add(name, handler);
  }
}
