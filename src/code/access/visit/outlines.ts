// What a piece of code may do, as its text shows without running it.
import type { Statement } from '../../ir/ir.js';
import { lastName, walkStatements } from '../../ir/walk.js';
import { wordsOf } from '../../names/words.js';
import { isLogging, signalOf } from './signals.js';

interface Outline {
  exits: boolean;
  throws: boolean;
  branches: boolean;
  hasErrorStatus: boolean;
  /** It answers that the server has failed. */
  breaksDown: boolean;
  /** The names that it calls, less those that only log. */
  calls: string[];
  assigned: string[];
}

const outlines = new WeakMap<readonly Statement[], Outline>();

export function outlineOf(body: readonly Statement[]): Outline {
  const known = outlines.get(body);
  if (known) return known;
  const outline: Outline = {
    exits: false,
    throws: false,
    branches: false,
    hasErrorStatus: false,
    breaksDown: false,
    calls: [],
    assigned: [],
  };
  walkStatements(body, {
    statement({ kind }) {
      outline.throws ||= kind === 'throw';
      outline.branches ||= kind === 'if';
      outline.exits ||= kind === 'return' || kind === 'throw' || kind === 'break' || kind === 'continue';
    },
    expr(expr) {
      outline.breaksDown ||=
        expr.kind === 'constant' ? expr.value === 500 : expr.kind === 'member' && /ServerError$/.test(expr.name);
      if (expr.kind === 'constant' && typeof expr.value === 'number')
        outline.hasErrorStatus ||= expr.value >= 400 && expr.value <= 503;
      else if (expr.kind === 'call' && !isLogging(lastName(expr))) outline.calls.push(wordsOf(lastName(expr)));
      else if (expr.kind === 'builtin') {
        outline.exits ||= expr.operation === 'exit';
        outline.throws ||= expr.operation === 'exit';
      } else if (expr.kind === 'assign' && expr.target.kind === 'name') outline.assigned.push(expr.target.name);
    },
  });
  outlines.set(body, outline);
  return outline;
}

export function mayLeave(body: readonly Statement[]): boolean {
  const { throws, calls } = outlineOf(body);
  return (
    throws ||
    calls.some((name) => /^(?:abort|render|redirect_|head$|halt|respond_to|send$|finish|throw|deny|wp_die)/.test(name))
  );
}

const GOING_ELSEWHERE = /redirect|^(?:url_for|reverse|route|flash|header_location|location)$|_(?:path|url)$/;

/** Whether the code does nothing but send the caller elsewhere, as a login page does with those who are signed in. */
export function onlyRedirects(body: readonly Statement[]): boolean {
  const { calls } = outlineOf(body);
  return (
    calls.some((name) => /redirect|location/.test(name)) &&
    calls.length <= 4 &&
    calls.filter((name) => !GOING_ELSEWHERE.test(name)).length <= 1
  );
}

/** Getting past such code says nothing about the refusals that come later. */
export function onlyFails(body: readonly Statement[]): boolean {
  const { throws, branches, calls, hasErrorStatus } = outlineOf(body);
  return (
    !branches &&
    (throws ||
      hasErrorStatus ||
      (calls.some((name) => /^(?:explicit|error)$/.test(signalOf(name, []) ?? '')) && calls.length <= 4))
  );
}
