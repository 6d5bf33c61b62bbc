// Next.js, whose routes are its files' paths.
import type { Value } from '../../../flow/values.js';
import { positionOf } from '../../../ir/position.js';
import type { Framework, Wiring } from '../../../wiring/framework.js';
import type { Binding } from '../../language.js';

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'];
const FIRST_LINE = positionOf(1, 1);
const APP_FILE = /^(.*?\/)??(?:src\/)?app\/(.*\/)?(route|page)\.[jt]sx?$/;
const PAGES_FILE = /^(.*?\/)??(?:src\/)?pages\/(.+)\.[jt]sx?$/;

export const next: Framework = {
  finish(wiring) {
    const { project } = wiring;
    const usesNext = (folder: string): boolean =>
      /"next"\s*:/.test(project.read(`${folder}package.json`) ?? project.read('package.json') ?? '"next":');
    for (const file of project.paths) {
      const [, appRoot = '', folders = '', kind] = APP_FILE.exec(file) ?? [];
      const [, pagesRoot = '', page] = PAGES_FILE.exec(file) ?? [];
      if (kind === 'route') {
        for (const method of METHODS) addRoute(wiring, file, method, method, folders, [{ type: 'Request' }, 'input']);
      } else if (kind === 'page' && usesNext(appRoot)) {
        addRoute(wiring, file, 'default', 'GET', folders, ['input']);
      } else if (page?.startsWith('api/')) {
        addRoute(wiring, file, 'default', 'ANY', page, [{ type: 'express.Request' }, { type: 'express.Response' }]);
      } else if (page && usesNext(pagesRoot)) {
        addRoute(wiring, file, 'getServerSideProps', 'GET', page, [{ type: 'next.PageContext' }]);
      }
    }
  },
};

function addRoute(
  wiring: Wiring,
  file: string,
  exported: string,
  method: string,
  location: string,
  bindings: Binding[],
): void {
  const module = wiring.module(file);
  const handler: Value | undefined = wiring.member(module, exported) ?? (exported === 'default' ? module : undefined);
  const found = wiring.functionOf(handler);
  if (!found && (!handler || handler === module)) return;
  // A folder in parentheses only groups files, and one behind @ is a slot of its parent.
  const segments = location.split('/').filter((segment) => segment && !/^\(.*\)$|^@/.test(segment));
  const path = `/${(segments.at(-1) === 'index' ? segments.slice(0, -1) : segments).join('/')}`;
  const at = found?.file === file ? found.ir.at : FIRST_LINE;
  wiring.route({ type: 'http', framework: 'nextjs', method, path, file, at, handler, bind: () => bindings });
}
