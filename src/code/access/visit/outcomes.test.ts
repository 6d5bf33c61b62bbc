// Guards whose outcome travels as a value, or depends on a setting.
import { expect, test } from 'vitest';
import { expectLevels } from '../../../../test/support/access.js';

test('Go: a handler that returns its status, and a password check that returns an error', async () => {
  const routes = await expectLevels(
    {
      'main.go': `package main
import ("log"; "net/http"; "golang.org/x/crypto/bcrypt"; "example.com/store")
type action func(w http.ResponseWriter, r *http.Request) (int, error)
func serve(run action) http.HandlerFunc {
  return func(w http.ResponseWriter, r *http.Request) {
    if err := store.Ping(); err != nil { log.Println(err); return }
    if status, _ := run(w, r); status != 0 { http.Error(w, "", status) }
  }
}
func exporting(w http.ResponseWriter, r *http.Request) (int, error) {
  name, password, _ := r.BasicAuth()
  user := store.Find(name)
  if bcrypt.CompareHashAndPassword(user.Hash, password) != nil { return http.StatusUnauthorized, nil }
  if !user.Perm.Export { return http.StatusForbidden, nil }
  return 0, nil
}
func reading(w http.ResponseWriter, r *http.Request) (int, error) {
  if r.FormValue("name") == "" { return http.StatusBadRequest, nil }
  return 0, nil
}
func main() {
  http.Handle("/a-admin", serve(exporting))
  http.Handle("/b-open", serve(reading))
}`,
    },
    2,
  );
  expect(routes.needs('/a-admin')).toEqual([['Export']]);
});

test.each([
  ['', 'unknown'],
  ['allow_anonymous: false', 'user'],
  ['allow_anonymous: true', 'unknown'],
])('a setting that lets strangers in has its default: %s', async (defaults, level) => {
  await expectLevels(
    {
      'config/default.js': `module.exports = { ${defaults} };`,
      'app.js': `const config = require('config');
const guard = (req, res, next) => (req.user || config.get('allow_anonymous') ? next() : res.sendStatus(401));
require('express')().get('/a-${level}', guard, (req, res) => res.end());`,
    },
    1,
  );
});

test("a link's token in a cookie signs nobody in", async () => {
  await expectLevels(
    {
      'app.js': `const jwt = require('jsonwebtoken');
const app = require('express')();
app.get('/a-open/:id', (req, res, next) => { jwt.verify(req.cookies[\`file_\${req.params.id}_token\`], key); next(); }, (req, res) => res.end());
app.get('/b-user/:id', (req, res, next) => { jwt.verify(req.cookies.token, key); next(); }, (req, res) => res.end());`,
    },
    2,
  );
});
