import { expect, test } from 'vitest';
import { MASK, redactText } from '../redact.js';

test.each(['vault.unlock("§")', "rows = [('amy', '§')]", 'return "§";'])(
  'a literal that looks like a chosen password is masked with no name beside it: %s',
  (form) => {
    for (const password of ['Maple2013!', 'P@ssw0rd', 'Admin@123', 'Harbor1957', 'xK9#mQ2$vL'])
      expect(redactText(form.replace('§', password))).toBe(form.replace('§', MASK));
  },
);

test.each([
  "Route::post('/up', 'S3Controller@upload');",
  "get 'back', to: 'oauth2#callback'",
  'Mac.getInstance("HmacSHA256")',
  'Class.forName("Outer2$Inner")',
  'install("Widget@1.2.3")',
  'format("Page%d-2")',
])('names and formats are kept: %s', (text) => {
  expect(redactText(text)).toBe(text);
});
