// A guard that the project attaches, and that stands before none of the routes which were found.
import { wordsOf } from '../names/words.js';
import type { Hop } from '../results.js';
import type { Layer } from './layers.js';
import { spotOfCall } from './schemes/route.js';
import { soundsLikeGuard } from './visit/guards.js';
import type { World } from './world.js';

const ATTACHES =
  /(?:(?:\.|::|->)(?:[uU]se|UseMiddleware|useGlobalGuards|(?:add_?|with|push|append)?[mM]iddleware|addInterceptor|addHook|before_request|route_layer|layer|wrap)\s*[(<]|['"]middleware['"]\s*=>|^\s*use )(.*)/;
const COMMENT = /^\s*(?:\/\/|#|\/?\*)/;
/** What a socket or Passport is told to use stands before no route. */
const USED_ELSEWHERE = /\b(?:passport|io|socket\w*|wss?)(?:\.of\(.*?\))?\.use\(/;
const URL_PATH = /(['"`])\/.*?\1/g;

/** `layers` are those of every route. */
export function unattachedGuard(world: World, layers: readonly Layer[]): Hop | undefined {
  const routers = new Set<object>(world.routes.flatMap(({ placed }) => placed?.routers ?? []));
  const mounts = world.calls.filter(({ args }) => args.some(({ shapes }) => shapes.some((each) => routers.has(each))));
  const spots = [...layers.map(({ spot }) => spot), ...mounts.map(spotOfCall)];
  const followed = new Set(spots.map(({ file, line }) => `${file}:${line}`));
  const attached = new Set(layers.flatMap(({ name }) => name.split(/\W+/)).map(wordsOf));
  const isAdrift = (name: string): boolean => soundsLikeGuard(name) && !attached.has(wordsOf(name));
  for (const { path: file } of world.files)
    for (const [index, text] of world.lines(file).entries()) {
      const given = ATTACHES.exec(text)?.[1];
      if (!given || COMMENT.test(text) || USED_ELSEWHERE.test(text) || followed.has(`${file}:${index + 1}`)) continue;
      const name = given.replace(URL_PATH, '').match(/\w+/g)?.find(isAdrift);
      if (name) return { file, line: index + 1, note: `${name} is attached here, and it was not seen to which routes` };
    }
  return undefined;
}
