// Whether a defence keeps input from choosing the host of an address.

import { HOLE, RESTART } from '../../ir/partial-text.js';
import { admitted, type Gap, has, lacks, letsThrough, possible, shown } from './defence.js';
import type { Use } from './use.js';

/** After `https://host/`, `/path` or `page?`, nothing that follows can name another host. */
const HOST_IS_FIXED =
  /^(?:(?:[\w\uFFFC+]+:)?\/\/[^/?#\\]+[/?#]|\/[^/\\\uFFFC]|\/\uFFFC+[/?#]|[^/:?#\\]+(?:\/[^/]|[?#])|[^/:?#\\]*[^/:?#\\\uFFFC]\/|\uFFFC\/$|[?#])/;

/** What stands before the address in a `Refresh` header. */
const REFRESH_DELAY = /^\d+\s*[;,]\s*url=/i;

export function fixesHost(start: string): boolean {
  return HOST_IS_FIXED.test(start.replace(REFRESH_DELAY, '')) && !start.includes('<');
}

/** Whether a part of the address that is not known lies in its host or port. A number alone can name a host. */
export function hasOpenHost(address: string): boolean {
  return /^(?:[\w+]+:)?\/\/[^/?#\\]*\uFFFC/.test(address);
}

type UrlPart = 'start' | 'root' | 'host' | 'end of host' | 'port' | 'rest' | 'unknown';

/** The part of an address in which this text ends. */
export function urlPart(before: string): UrlPart {
  if (before === '' || before.endsWith(RESTART)) return 'start';
  if (fixesHost(before)) return 'rest';
  if (/^\/\uFFFC*$/.test(before)) return 'root';
  const host = /^(?:[\w\uFFFC+]+:)?\/\/([^/?#\\]*)$/.exec(before)?.[1];
  if (host === undefined) return 'unknown';
  if (/[^@]:$/.test(host) && !host.includes('@')) return 'port';
  return /(?:^|[.@-])$/.test(host) ? 'host' : 'end of host';
}

export function addressGap({ defence, before, after }: Use, category: 'request' | 'redirect'): Gap | undefined {
  switch (urlPart(before)) {
    case 'rest':
      return undefined;
    case 'start':
      return startGap(defence, category);
    case 'root':
      if (has(defence, 'not_absolute') && !lacks(defence, '\\')) return possible(BACKSLASH);
      return has(defence, 'not_absolute') ? undefined : letsThrough(admitted(defence, '/\\'), 'after the first slash');
    case 'port':
      return letsThrough(admitted(defence, '@'), 'after the host, which makes that a user name');
    case 'host':
      // Before a fixed domain, it can name only a host in that domain.
      return after === '.' || after === '-'
        ? letsThrough(admitted(defence, '/?#\\'), 'in the name of the host')
        : shown('the value is the host, and a well-formed host may be any host');
    case 'end of host':
      if (has(defence, 'rooted')) return undefined;
      return before.endsWith(HOLE)
        ? unknownPartGap(defence)
        : (letsThrough(admitted(defence, '@.'), 'at the end of the host') ?? possible('it can lengthen the host'));
    case 'unknown':
      return has(defence, 'rooted') || has(defence, 'own_host') ? undefined : unknownPartGap(defence);
  }
}

const BACKSLASH = 'browsers read /\\ as //, which starts another host';

function unknownPartGap(defence: Use['defence']): Gap | undefined {
  if (lacks(defence, '@./:')) return undefined;
  return (
    letsThrough(admitted(defence, '@'), 'where the host may not have ended') ?? possible('the host may not have ended')
  );
}

function startGap(defence: Use['defence'], category: 'request' | 'redirect'): Gap | undefined {
  if (has(defence, 'own_host')) return undefined;
  if (has(defence, 'loose_host'))
    return lacks(defence, '\\') || lacks(defence, '@')
      ? undefined
      : possible('its parser finds the host b in //a\\@b, where browsers and some clients find a');
  const isOneSlash = has(defence, 'no_second_slash') || lacks(defence, '/');
  const hasNoScheme = has(defence, 'rooted') || lacks(defence, ':');
  if (!hasNoScheme) return shown('it lets the whole address of another host through');
  if (!isOneSlash) return shown('it lets through what a browser reads as //host');
  if (!has(defence, 'no_slash_backslash') && !lacks(defence, '\\')) return possible(BACKSLASH);
  if (!lacks(defence, '\n') && !lacks(defence, '/')) return possible('browsers drop a tab between two slashes');
  return category === 'redirect' || has(defence, 'rooted') ? undefined : possible('a bare name may be that of a host');
}
