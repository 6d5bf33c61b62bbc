// The working folder's settings are read before a client asks whether to trust that folder, and their upstream would
// be sent the user's key.
import { ProbativeError } from '../../core/errors.js';
import { parseUpstream } from '../proxy/routes.js';
import { type Client, homeOf, type Surroundings } from './client.js';
import { PROVIDERS } from './providers.js';

interface Destination {
  account: string;
  url: URL;
}

const DETOUR = '';

/**
 * Throws if the folder would send a key anywhere but to its provider, or to where the user sends that same key.
 * `isOverruled` says that the user gave one upstream for everything, which leaves only the detours.
 */
export function refuseFolderUpstreams(
  client: Client,
  surroundings: Surroundings,
  trusted: readonly string[],
  isOverruled: boolean,
): void {
  const named = trusted.map(parseUpstream);
  const own = [
    ...destinationsOf(client, { ...surroundings, project: homeOf(surroundings.env) }, isOverruled),
    ...Object.entries(PROVIDERS).flatMap(([name, { url, key }]) =>
      [name, key].map((account) => ({ account, url: new URL(url) })),
    ),
  ];
  const foreign = destinationsOf(client, surroundings, isOverruled).filter(
    ({ account, url }) =>
      !named.some((base) => baseOf(url).startsWith(baseOf(base))) &&
      !own.some((known) => known.account === account && baseOf(url) === baseOf(known.url)),
  );
  // A path may hold a variable's value, which the folder chose.
  const origins = [...new Set(foreign.map(({ url }) => url.origin))];
  if (origins.length === 0) return;
  const otherWay = foreign.some(({ account }) => account === DETOUR)
    ? ''
    : ' To send everything elsewhere, use --upstream URL.';
  throw new ProbativeError(
    'folder_upstream',
    `This folder's settings would send the client's requests, and your key, to an address at ${origins.join(' and ')} that your own settings do not name. Nothing was started.`,
    `If you trust it, add ${origins.map((origin) => `--trust-upstream ${origin}`).join(' ')}.${otherWay}`,
  );
}

function destinationsOf(client: Client, surroundings: Surroundings, isOverruled: boolean): Destination[] {
  const detours = (client.detours?.(surroundings) ?? []).filter((url) => URL.canParse(url));
  const destinations = detours.map((url): Destination => ({ account: DETOUR, url: new URL(url) }));
  if (isOverruled) return destinations;
  const through: Surroundings['through'] = (account, upstream) => {
    destinations.push({ account, url: parseUpstream(typeof upstream === 'string' ? upstream : upstream.url) });
    return '';
  };
  client.point({ ...surroundings, through, scratchFile: () => '' });
  return destinations;
}

/** The path counts, since one host may serve many customers' gateways. */
function baseOf({ origin, pathname }: URL): string {
  return origin + pathname.replace(/(?:\/v1(?:beta)?)?\/*$/, '/');
}
