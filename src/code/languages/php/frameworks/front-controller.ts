// A front controller picks a class and a method by the names in the address, as those of CodeIgniter, Yii and CakePHP do.

import type { Binding } from '../../../contract/language.js';
import type { FunctionIR } from '../../../ir/ir.js';
import { isProductFile } from '../../../names/paths.js';
import type { Declared, Framework, SourceFile } from '../../../wiring/framework.js';

const CONTROLLER = /controller$/i;
/** `new $class`, `$object->$method()`, and a call of a pair. */
const PICKS = /\bnew\s+\$|->\{?\$\w+\}?\(|\bcall_user_func(_array)?\(\s*(\[|array\b)/;
const BY_CONVENTION = /^(ci_controller|codeigniter|yii|cake|think|phalcon|zend|laminas)/i;
const AFFIX = /^action_?|_?action$/;
const HOOK = /^(_|(before|after)(action|filter|render)$|(init|initialize|initcontroller|behaviors|actions|rules)$)/;

export const frontController: Framework = {
  revise(entries, wiring) {
    const files = [...wiring.files.values()].filter(({ path }) => isProductFile(path));
    const holders = files.filter(({ facts }) =>
      facts.classes.some(({ name, bases }) => [name, ...bases].some((each) => CONTROLLER.test(each))),
    );
    const routed = [
      ...entries.map(({ file }) => file),
      ...wiring.routes().map(({ handler }) => wiring.functionOf(handler)?.file),
    ];
    // Where a router names controllers, those that it leaves out are not served.
    if (holders.length === 0 || holders.some(({ path }) => routed.includes(path))) return entries;
    const isPicked = ({ facts, path }: SourceFile): boolean =>
      [...facts.imports, ...facts.classes.flatMap(({ bases }) => bases)].some((name) => BY_CONVENTION.test(name)) ||
      PICKS.test(wiring.project.read(path) ?? '');
    if (![...holders, ...files].some(isPicked)) return entries;
    const parents = new Set(
      files.flatMap(({ facts }) => facts.classes.flatMap(({ bases }) => bases.map((base) => base.toLowerCase()))),
    );
    return [...entries, ...holders.flatMap((file) => actionsIn(file, parents))];
  },
};

function actionsIn({ path, ir, facts }: SourceFile, parents: ReadonlySet<string>): Declared[] {
  return ir.classes.flatMap(({ name, abstract, methods }, position) => {
    const isController = [name, ...(facts.classes[position]?.bases ?? [])].some((each) => CONTROLLER.test(each));
    if (abstract || parents.has(name.toLowerCase()) || !isController) return [];
    const open = methods
      .map((index) => ({ index, method: ir.functions[index] as FunctionIR }))
      .filter(({ method }) => method.exported && !method.static && !method.role && !HOOK.test(method.name));
    const marked = open.filter(({ method }) => AFFIX.test(method.name));
    return (marked.length > 0 ? marked : open).map(({ index, method }) => ({
      type: 'http',
      framework: 'front controller',
      method: 'ANY',
      path: [name.toLowerCase().replace(/_?controller$/, ''), method.name.replace(AFFIX, '')],
      file: path,
      at: method.at,
      function: index,
      bindings: method.parameters.map(({ type }): Binding => (type ? 'declared' : 'guessed')),
    }));
  });
}
