// A flow can be real and still be what the product is for. That lowers a finding's confidence, and hides nothing.
import { groupBy } from '../../core/lists.js';
import { isTooling } from '../names/paths.js';
import { wordsOf } from '../names/words.js';
import { CONFIDENCES, type Flaw } from '../results.js';

/** Input that runs as code. No guess at its purpose may take it below a gate's `--min-confidence medium`. */
const RUNS_INPUT = /^(?:command|code|sql|nosql|template)-injection$|^unsafe-deserialization$/;
/** What an administrator is commonly meant to choose: a server, a folder, a pattern or a record's fields. */
const ADMINISTERED =
  /^(?:server-side-request-forgery|path-traversal|regex-injection|mass-assignment|unrestricted-upload)$/;
const ADMINISTRATOR = /admin|superuser|root/i;
const OUTBOUND_FEATURE = /(?:^|_)(?:web_?hooks?|notif[a-z]+|monitors?|integrations?|feeds?|oidc|openid)(?:_|$)/;
const REQUEST_FORGERY = 'server-side-request-forgery';
/** From this many calls on, one value is to be checked where it is read, and not at each call. */
const MANY_CALLS = 4;

export function withLikelihood(flaws: readonly Flaw[]): Flaw[] {
  const rated = flaws.map(ratedByPurpose);
  const spreading = rated.filter(
    ({ rule, confidence, path }) =>
      (rule === REQUEST_FORGERY || rule === 'path-traversal') && confidence !== 'low' && path.length > 2,
  );
  const echoes = new Map<Flaw, Flaw>();
  for (const group of groupBy(spreading, startOf).values()) {
    if (group.length < MANY_CALLS) continue;
    const [first, ...others] = group.toSorted(
      (left, right) => CONFIDENCES.indexOf(left.confidence) - CONFIDENCES.indexOf(right.confidence),
    );
    for (const other of others) echoes.set(other, first as Flaw);
  }
  return rated.map((flaw) => {
    const first = echoes.get(flaw);
    return first ? unlikely(flaw, `A check of the input for ${first.file}:${first.line} mends this too.`) : flaw;
  });
}

/** The entry point, and the line on which the input is read or handed on. Each path of a request needs a check of its own. */
function startOf({ rule, path, ways }: Flaw): string {
  const field = rule === REQUEST_FORGERY ? '' : ways?.[0]?.key || JSON.stringify(path);
  return [rule, field, ...path.slice(0, 2).map(({ file, line }) => `${file}:${line}`)].join();
}

function ratedByPurpose(flaw: Flaw): Flaw {
  const { rule, file, reach, entryPoints = [], ways = [] } = flaw;
  if (RUNS_INPUT.test(rule)) return flaw;
  // A key that an issuer's shape or its length vouches for has leaked, wherever it lies.
  const isLeak = rule === 'hard-coded-credential' && flaw.confidence === 'high';
  // A page's own scripts lie in such folders too, and read input with no entry point.
  const isExposed = entryPoints.length > 0 || ways.some(({ source }) => source);
  if (isTooling(file) && !isExposed && !isLeak)
    return unlikely(flaw, "The file looks like a developer's or an operator's tool.");
  const roles = reach?.level === 'restricted' ? reach.requires : [];
  if (ADMINISTERED.test(rule) && roles.length > 0 && roles.every((role) => ADMINISTRATOR.test(role)))
    return unlikely(flaw, 'Only an administrator gets here, who may be meant to choose this.');
  if (rule !== REQUEST_FORGERY || reach?.level === 'open') return flaw;
  const names = [file, ...entryPoints.map(({ path }) => path)];
  return names.some((name) => OUTBOUND_FEATURE.test(wordsOf(name)))
    ? unlikely(flaw, "Calling an address of the user's choice seems to be the feature.")
    : flaw;
}

function unlikely(flaw: Flaw, why: string): Flaw {
  const lowered = <Told extends Pick<Flaw, 'confidence' | 'message'>>(told: Told): Told =>
    told.confidence === 'low' ? told : { ...told, confidence: 'low', message: `${told.message} ${why}` };
  const ways = flaw.ways?.map((way) => (way.told ? { ...way, told: lowered(way.told) } : way));
  return { ...lowered(flaw), ...(ways && { ways }) };
}
