// Go's `auth.Optional().Handler()`: a flag that only builders set, each on a copy of its own, keeps its value from start-up.
import type { World } from '../world.js';
import type { Term } from './terms.js';

export function builtOption(world: World, { shape }: Term, name: string): Term | undefined {
  if (world.home.languageName !== 'go' || shape?.kind !== 'object' || !shape.class) return undefined;
  const value = world.entries({ shape }).get(name);
  if (typeof value?.constant !== 'boolean') return undefined;
  return world.once(world, `built option ${name}`, () => isSetOnlyOnCopies(world, name)) ? value : undefined;
}

function isSetOnlyOnCopies(world: World, name: string): boolean {
  const write = new RegExp(`(\\w*)[\\w.]*\\.${name}\\s*(?:=(?!=)|,[\\w., ]*\\s=\\s)|&[\\w.]+\\.${name}\\b`);
  const functions = world.files
    .map(({ path }) => world.text(path))
    .filter((text) => text.includes(`.${name}`))
    .flatMap((text) => text.split(/\bfunc\b/));
  return functions.every((body) =>
    body.split('\n').every((line) => {
      const found = line.includes(`.${name}`) ? write.exec(line) : null;
      return !found || (Boolean(found[1]) && new RegExp(`\\b${found[1]} := (?:&?\\w+\\{|\\*\\w+\\n)`).test(body));
    }),
  );
}
