import { lookup } from 'node:dns/promises';
import { BlockList, isIP } from 'node:net';
import { ProbativeError } from '../../core/errors.js';

/** Every address of a name. */
export type Resolver = (name: string) => Promise<string[]>;

export const systemResolver: Resolver = async (name) =>
  (await lookup(name, { all: true })).map(({ address }) => address);

function ranges(...subnets: string[]): (address: string) => boolean {
  const lists = { ipv4: new BlockList(), ipv6: new BlockList() };
  const familyOf = (address: string): 'ipv4' | 'ipv6' => (address.includes(':') ? 'ipv6' : 'ipv4');
  for (const subnet of subnets) {
    const [network = '', bits] = subnet.split('/');
    lists[familyOf(network)].addSubnet(network, Number(bits), familyOf(network));
  }
  return (address) => lists[familyOf(address)].check(address, familyOf(address));
}

const NOT_PUBLIC = {
  loopback: ranges('127.0.0.0/8', '::1/128'),
  'link-local': ranges('169.254.0.0/16', 'fe80::/10'),
  private: ranges('10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10', 'fc00::/7'),
  reserved: ranges(
    ...['0.0.0.0/8', '192.0.0.0/24', '192.0.2.0/24', '192.88.99.0/24', '198.18.0.0/15', '198.51.100.0/24'],
    ...['203.0.113.0/24', '224.0.0.0/3', '2001::/23', '2001:db8::/32', '2002::/16', '3fff::/20'],
  ),
};
const isGlobalUnicast = ranges('2000::/3');
export type AddressKind = keyof typeof NOT_PUBLIC | 'public';

/** IPv6 is public only by its one global range, so a form that this code has not heard of is refused. */
export function kindOfAddress(address: string): AddressKind {
  if (isIP(address) === 0 || address.includes('%')) return 'reserved';
  const canonical = isIP(address) === 6 ? new URL(`http://[${address}]`).hostname.slice(1, -1) : address;
  // Mapped, NAT64 and ISATAP addresses stand for the IPv4 address in their last 32 bits.
  const [, prefix, high = '', low = ''] = /^(::ffff:|64:ff9b::|.*:5efe:)([0-9a-f]+):([0-9a-f]+)$/.exec(canonical) ?? [];
  if (prefix) {
    const bytes = [high, low].flatMap((group) => [Number.parseInt(group, 16) >> 8, Number.parseInt(group, 16) & 255]);
    const inner = kindOfAddress(bytes.join('.'));
    if (inner !== 'public' || !prefix.endsWith(':5efe:')) return inner;
  }
  const kinds = Object.keys(NOT_PUBLIC) as (keyof typeof NOT_PUBLIC)[];
  const kind = kinds.find((candidate) => NOT_PUBLIC[candidate](canonical));
  return kind ?? (isIP(address) === 4 || isGlobalUnicast(canonical) ? 'public' : 'reserved');
}

export function portOf(url: URL): number {
  return Number(url.port || (url.protocol === 'https:' ? 443 : 80));
}

/** The host without the brackets of an IPv6 address. The URL parser has already normalised every spelling. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}

/** Decides where the cloner may connect. */
export class Guard {
  private readonly allowed?: { host: string; ports: number[] };

  /** `allowHost` is `HOST` or `HOST:PORT`. Without a port it means that of `start`, or else the two usual ones. */
  constructor(
    private readonly resolve: Resolver,
    start: URL,
    allowHost?: string,
  ) {
    if (allowHost === undefined) return;
    const written = `http://${isIP(allowHost) === 6 ? `[${allowHost}]` : allowHost}`;
    if (/[/@*?#,\\]/.test(allowHost) || !URL.canParse(written)) {
      throw new ProbativeError('bad_host', `"${allowHost}" is not one host.`, 'Write --allow-host HOST or HOST:PORT.');
    }
    const host = hostOf(new URL(written));
    const port = /:(\d+)$/.exec(written)?.[1];
    const usual = host === hostOf(start) && start.port !== '' ? [portOf(start)] : [80, 443];
    this.allowed = { host, ports: port === undefined ? usual : [Number(port)] };
  }

  /** The addresses to which a request for `url` may connect. One bad answer among them refuses all. */
  async admit(url: URL): Promise<string[]> {
    if (url.protocol !== 'http:' && url.protocol !== 'https:') {
      throw new ProbativeError('refused_scheme', `${url.protocol} is not http or https`, 'Give an http(s) URL.');
    }
    if (url.username || url.password) {
      throw new ProbativeError('refused_login', 'the URL holds a login', 'Pages behind a login cannot be cloned.');
    }
    const host = hostOf(url);
    const addresses = isIP(host) ? [host] : await this.resolve(host);
    if (addresses.length === 0) throw new Error(`${host} has no address`);
    const allowed = this.allowed?.host === host && this.allowed.ports.includes(portOf(url));
    for (const address of addresses) {
      const kind = kindOfAddress(address);
      const internal = kind === 'loopback' || kind === 'private';
      if (kind === 'public' || (allowed && internal)) continue;
      const message = `${address === host ? host : `${host} resolves to ${address}, which`} is a ${kind} address`;
      const fix = internal
        ? `If you may test this host, add --allow-host ${url.host}.`
        : 'Such an address is never cloned.';
      throw new ProbativeError('refused_address', message, fix);
    }
    return addresses;
  }
}
