// What the names of Laravel's middleware stand for.
import type { ProjectClass } from '../../flow/values/values.js';
import type { World } from '../world.js';

interface Kernel {
  /** By alias or group, in lower case: the last names of classes, and other aliases. */
  names: Map<string, string[]>;
  classes: Map<string, ProjectClass>;
}

export function kernelOf(world: World): Kernel {
  return world.once(world, 'kernel', () => readKernel(world));
}

/** The kernel's tables are read as text, since each version of Laravel keeps them in another place. */
function readKernel(world: World): Kernel {
  const kernel: Kernel = { names: new Map(), classes: new Map() };
  for (const file of world.files) {
    for (const [index, { name }] of file.facts.classes.entries()) {
      const made =
        file.hasMethod(index, 'handle') || /middleware|polic/i.test(file.path) ? world.classAt(file, index) : undefined;
      if (made) kernel.classes.set(name.toLowerCase(), made);
    }
    if (!/(?:Http\/Kernel|bootstrap\/app|ServiceProvider)\.php$/.test(file.path)) continue;
    const text = world.text(file.path).replace(/^\s*(?:\/\/|#|\*|\/\*).*$/gm, '');
    const listed = (written: string): string[] =>
      [...written.matchAll(/(\w+)::class(?:\s*\.\s*'[^']*')?|'([^']+)'/g)].map(
        ([, made, alias]) => made ?? alias ?? '',
      );
    for (const [, name = '', made, group] of text.matchAll(
      /'([\w.-]+)'\s*(?:=>|,)\s*(?:[\w\\]*?(\w+)::class|\[([^\]]*)\])/g,
    ))
      kernel.names.set(name.toLowerCase(), made ? [made] : listed(group ?? ''));
    for (const [, name = '', group = ''] of text.matchAll(/->(web|api)\(\s*(?:append|prepend):\s*\[([^\]]*)\]/g))
      kernel.names.set(name, [...(kernel.names.get(name) ?? []), ...listed(group)]);
  }
  return kernel;
}
