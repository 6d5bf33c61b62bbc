import { lastName } from '../../../ir/walk.js';
import type { Framework, Wiring } from '../../../wiring/framework.js';
import { bindParameters } from './bindings.js';

const HANDLER = /^On(Get|Post|Put|Delete|Patch|Head)(\w*?)(Async)?$/;

export const razorPages: Framework = {
  finish(wiring) {
    for (const page of wiring.classesExtending('PageModel')) {
      if (page.ir.abstract) continue;
      for (const handler of wiring.methodsOf(page.value)) {
        const method = wiring.functionOf(handler);
        const [, verb, name] = (method?.ir.exported && HANDLER.exec(method.ir.name)) || [];
        if (!method || !verb) continue;
        wiring.route({
          type: 'http',
          framework: 'aspnetcore',
          method: verb.toUpperCase(),
          path: pathOf(page.file, wiring) + (name ? `?handler=${name}` : ''),
          handler,
          middleware: page.ir.annotations?.map(({ target }) => wiring.constant(lastName(target))),
          bind: ({ ir }) => bindParameters(ir),
          file: method.file,
          at: method.ir.at,
        });
      }
    }
  },
};

/** From the file's place under `Pages`, unless the view's `@page` adds to that or replaces it. */
function pathOf(file: string, wiring: Wiring): string {
  const template = /^\s*@page[ \t]+"~?([^"]*)"/m.exec(wiring.project.read(file.replace(/\.cs$/i, '')) ?? '')?.[1];
  if (template?.startsWith('/')) return template;
  const area = /(?:^|\/)Areas(\/[^/]+)\/Pages\//i.exec(file)?.[1] ?? '';
  const path = `/${file.replace(/^(.*\/)?Pages\//i, '')}`.replace(/(\/Index)?(\.cshtml)?\.cs$/i, '');
  return `${area}${path}${template ? `/${template}` : ''}` || '/';
}
