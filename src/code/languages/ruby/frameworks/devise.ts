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
