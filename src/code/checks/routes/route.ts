import type { RouteAccess } from '../../access/result.js';
import type { Conduct } from '../../flow/recorder.js';
import { wordsOf } from '../../names/words.js';
import type { EntryPoint } from '../../project-map.js';
import { TOPIC, topicsOfName } from '../../topics/topics.js';
import { routeKey } from './conduct.js';

/** An entry point that answers requests, with what it was seen to do. */
export interface Route {
  point: EntryPoint;
  handler: NonNullable<EntryPoint['handler']>;
  conduct: Conduct;
  access: RouteAccess;
  /** Such as `GET /users/:id`. */
  label: string;
  /** The words of its path and of its handler's name. */
  words: string;
  /** Bits of `TOPIC`, with those of its middleware's names. */
  topics: number;
  /** It turns strangers away. */
  guarded: boolean;
  /** Anyone may call it, and the project does not say that it is meant so. */
  open: boolean;
}

export const anyWord = (choices: string): RegExp => new RegExp(`(?:^|_)(?:${choices})(?:_|$)`);
export const SIGN_UP = anyWord('regist\\w+|reg|sign_?up|create_(?:user|account)');
export const MEANT_FOR_ANYONE = anyWord(
  'log_?(?:in|out)|sign_?(?:in|up|out)|reg|regist\\w+|auth|authenticate|authorize|oauth2?|sso|saml|token|forgot|recover\\w*|reset_password|password_reset|verify|confirm|activate|invit\\w+|health\\w*|ping|status|version|public|static|assets|favicon|css|docs|about|contact|home|\\w*hooks?|callback|(?:un)?subscribe|feedback|captcha|robots|sitemap|search|setup|install|create_(?:user|account)',
);
const LOGIN = anyWord('log_?in|sign_?in|log_?on|authenticate|auth|token|sessions?');
const OTHER_PASSWORD_USE = anyWord('change|update|reset|forgot|recover\\w*|delete|new|set|edit|confirm|disable|enable');

export function routesOf(routes: readonly RouteAccess[], conducts: ReadonlyMap<string, Conduct>): Route[] {
  return routes.flatMap((access): Route[] => {
    const { point, level } = access;
    const { type, method, path, file, line, handler, middleware } = point;
    const label = `${type === 'http' ? method : type} ${path}`;
    const conduct = conducts.get(routeKey(file, line, label));
    if (!handler || !conduct || (type !== 'http' && type !== 'graphql')) return [];
    const named = middleware.reduce((topics, name) => topics | topicsOfName(name), 0);
    const limited = middleware.some((name) => /throttle|limit/.test(wordsOf(name))) ? TOPIC.rateLimit : 0;
    const words = wordsOf(`${path} ${handler.name}`);
    const guarded = level === 'signed_in' || level === 'restricted';
    const open = level === 'open' && !access.declaredPublic && !access.trustsClient;
    return [{ point, handler, conduct, access, label, words, topics: named | limited | conduct.all, guarded, open }];
  });
}

export function changesData({ point, conduct }: Route): boolean {
  if (point.method === 'GET' || point.method === 'HEAD') return conduct.writesOnGet;
  return /^(?:PUT|PATCH|DELETE)$/.test(point.method) || (conduct.own & TOPIC.writes) !== 0;
}

export function isLogin({ words, conduct, point, guarded }: Route): boolean {
  if (!(conduct.all & TOPIC.password) || SIGN_UP.test(words) || OTHER_PASSWORD_USE.test(words)) return false;
  const readsPassword = (conduct.own & TOPIC.password) !== 0;
  if (LOGIN.test(words))
    return (
      (conduct.all & TOPIC.checksPassword) !== 0 ||
      (readsPassword && (point.method === 'POST' || (conduct.all & TOPIC.reads) !== 0))
    );
  return point.type === 'http' && readsPassword && (conduct.own & TOPIC.checksPassword) !== 0 && !guarded;
}
