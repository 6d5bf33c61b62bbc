// Where code ends a request, though no test of the caller was seen to lead there. `open` would be a guess.
import type { Layer } from './layers.js';
import { soundsLikeGuard } from './visit/guards.js';
import type { Spot } from './visit/terms.js';
import type { Exit, Visit } from './visit/visit.js';
import type { World } from './world.js';

const ASKS_TO_SIGN_IN = /\b401\b|unauthori[sz]ed|unauthenticated/i;
const SENDS_TO_SIGN_IN = /(?:log|sign)[-_]?in/i;
const REFUSES_ANYONE =
  /[cx]srf|cors|origin|host|limit|throttl|demo|feature|maintenance|read_?only|captcha|ban|block|setup|install/i;
/** Where strangers are expected, and are refused for a wrong password or a link that has expired. */
const FOR_STRANGERS =
  /log[-_]?(?:[io]n|out)|sign[-_]?(?:in|up|out)|auth|session|token|regist|password|reset|verif|confirm|invit|callback|setup|install|share|public|error|40[13]|denied|forbidden/i;

const SENDS_TO_FIRST_RUN = /redirect.*[\s('"`/](?:setup|install(?:er|ation)?|first[-_]?run)(?![a-z])/i;

/** Until an application is set up, it sends callers to the page for that. This keeps nobody out afterwards. */
export function sendsToFirstRun(world: World, { file, line }: Spot): boolean {
  const written = world.lines(file)[line - 1] ?? '';
  return SENDS_TO_FIRST_RUN.test(written) && !SENDS_TO_SIGN_IN.test(written);
}

export function unexplainedEnd(visit: Visit, layer: Layer | undefined, [thrown]: readonly Exit[]): Spot | undefined {
  const { state, denial, blindDenial, diversion, ending, world, path } = visit;
  if (!layer) return state && blindDenial && !path.matches(FOR_STRANGERS) ? blindDenial : undefined;
  if (!state) return denial ?? diversion;
  const end = ending ?? (thrown && { file: thrown.file, line: thrown.line });
  if (!end) return undefined;
  if (soundsLikeGuard(layer.name)) return denial ?? diversion ?? end;
  const written = (spot: Spot | undefined): string => (spot && world.lines(spot.file)[spot.line - 1]) ?? '';
  if (ASKS_TO_SIGN_IN.test(written(denial)) && !/[cx]srf/i.test(layer.name)) return denial;
  const suspect = blindDenial ?? (SENDS_TO_SIGN_IN.test(written(diversion)) ? diversion : undefined);
  return path.matches(FOR_STRANGERS) || REFUSES_ANYONE.test(`${layer.name} ${written(suspect)}`) ? undefined : suspect;
}
