import type { Wiring } from '../../../wiring/framework.js';
import { type Action, findAction } from './rails-actions.js';

type Row = [method: string, path: string, action: string];

/** The routes that `devise_for` draws under its resource, by controller. Those of other modules depend on the model. */
export const DEVISE_ROUTES: Record<string, Row[]> = {
  sessions: [
    ['GET', 'sign_in', 'new'],
    ['POST', 'sign_in', 'create'],
    ['DELETE', 'sign_out', 'destroy'],
  ],
  passwords: [
    ['GET', 'password/new', 'new'],
    ['GET', 'password/edit', 'edit'],
    ['PATCH', 'password', 'update'],
    ['PUT', 'password', 'update'],
    ['POST', 'password', 'create'],
  ],
  registrations: [
    ['GET', 'cancel', 'cancel'],
    ['GET', 'sign_up', 'new'],
    ['GET', 'edit', 'edit'],
    ['PATCH', '', 'update'],
    ['PUT', '', 'update'],
    ['DELETE', '', 'destroy'],
    ['POST', '', 'create'],
  ],
};

/** Devise's controllers inherit the application's filters. In them, only its own `authenticate_scope!` asks to sign in. */
export function deviseAction(wiring: Wiring, part: string, controller: string, action: string): Action {
  const own = findAction(wiring, controller, action);
  const inherited = findAction(wiring, 'application', action).middleware;
  const filters = [...inherited, ...own.middleware].filter(
    (filter) => !/^authenticate_\w+!$/.test(wiring.text(filter) ?? ''),
  );
  const isOwnAccount = part === 'registrations' && /^(?:edit|update|destroy)$/.test(action);
  return { ...own, middleware: isOwnAccount ? [wiring.constant('authenticate_scope!'), ...filters] : filters };
}
