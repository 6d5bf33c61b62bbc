import { isForDevelopment } from '../../names/paths.js';
import type { Term } from '../visit/terms.js';
import type { World } from '../world.js';

/** The names of the settings modules. Those for development count only where no other has the name. */
export function settingsOf(world: World): Map<string, { value: Term; file: string }> {
  return world.once(world, 'settings', () => {
    const settings = new Map<string, { value: Term; file: string }>();
    const files = world.files.filter(({ path }) =>
      /(?:^|\/)(?:settings\w*\.py|settings\/\w+\.py|config\/(?:base|common)\.py)$/.test(path),
    );
    const rankOf = (path: string): number => (isForDevelopment(path) ? 0 : /prod/.test(path) ? 2 : 1);
    for (const file of files.toSorted((left, right) => rankOf(left.path) - rankOf(right.path))) {
      for (const [name, value] of world.entries(world.module(file)))
        if (/^[A-Z_\d]+$/.test(name)) settings.set(name, { value, file: file.path });
    }
    return settings;
  });
}

/** What a dotted path in the settings names. */
export function classNamed(world: World, path: string): Term {
  const dot = path.lastIndexOf('.');
  const home = world.file(settingsOf(world).values().next().value?.file ?? '') ?? world.home;
  const module = world.import(path.slice(0, dot), home);
  return (module.shape?.kind === 'module' && world.member(module.shape, path.slice(dot + 1))) || { path };
}
