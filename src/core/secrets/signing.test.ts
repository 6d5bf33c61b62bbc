import { expect, test } from 'vitest';
import { MASK, redactText } from '../redact.js';

test.each([
  "app.use(cookieSession({ keys: ['§'] }));",
  "app.use(cookieSession({\n  name: 'sid',\n  keys: [\n    process.env.KEY,\n    '§',\n  ],\n}));",
  "app.keys = ['§', '§'];",
  "new Cookies(request, response, { keys: ['§'] })",
  "session({ secret: ['§', '§'] })",
  "createCookieSessionStorage({ cookie: { secrets: ['§'] } })",
  "auth: { apiKeys: ['§'] }",
  "const cookieKeys = ['§'];",
  "SIGNING_KEYS = ['§']",
  "SECRET_KEY_FALLBACKS = ['§']",
])('a chosen key in a list of signing keys is masked, and nothing else: %j', (form) => {
  for (const key of ['Meadow_Walrus6', 'maple-tiger-otter', 'keyboardcat'])
    expect(redactText(form.replaceAll('§', key))).toBe(form.replaceAll('§', MASK));
});

test.each(["const keys = ['name', 'address1'];", "session({ resave: false });\nsearch({ keys: ['title'] })"])(
  'a list of fields stays: %j',
  (text) => {
    expect(redactText(text)).toBe(text);
  },
);
