import { expect, test } from 'vitest';
import { MASK, redactText } from '../redact.js';

test.each([
  'boolean ok = "§".equals(password);',
  'ok = "§".equalsIgnoreCase(user.getPassword());',
  'if ("§".equals(request.getParameter("password"))) {',
  'var ok = "§".Equals(model.Password);',
  "$ok = '§' === $_POST['password'];",
  "const denied = '§' !== req.body.password;",
  "ok = '§' == params[:password]",
])('a value that is compared with a password after it is masked: %s', (form) => {
  for (const password of ['Maple2013!', 'Violet1987#', 'hunter22', 'sunflower', 'p4Kx9Tq2Lm7Zr5Vb'])
    expect(redactText(form.replace('§', password))).toBe(form.replace('§', MASK));
});

test.each([
  "if ('string' === typeof password) return;",
  'if ("admin".equals(user) && check(password)) {',
  'if ("select".equals(token)) {',
  "if ('POST' === method && password) {",
])('other comparisons are kept: %s', (text) => {
  expect(redactText(text)).toBe(text);
});
