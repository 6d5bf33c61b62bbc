import { expect, test } from 'vitest';
import { MASK, redactText } from '../redact.js';

test.each([
  'variable "db_password" {\n  type = string\n  default = "§"\n}',
  'variable "db_password" {\n  validation {\n    condition = true\n  }\n\n  default     = "§"\n}',
  'Parameters:\n  DBPassword:\n    Type: String\n    Default: §\n',
  '  "adminPassword": {\n    "type": "securestring",\n    "defaultValue": "§"\n  }',
  "password: {\n  format: String,\n  default: '§',\n},",
  "'password' => [\n  'type' => 'string',\n  'default' => '§',\n],",
  '1\tvariable "db_password" {\n2\t  type = string\n3\t  default = "§"\n4\t}',
])('the value in the declaration of a password is masked: %s', (form) => {
  for (const password of ['Maple2013!', 'Violet1987#', 'hunter22', 'sunflower', 'p4Kx9Tq2Lm7Zr5Vb'])
    expect(redactText(form.replace('§', password))).toBe(form.replace('§', MASK));
});

test.each([
  'variable "db_password" {\n  type = string\n}\nvariable "region" {\n  default = "eu-west-1"\n}',
  'password:\n  length:\n    default: 1024\n',
  'password: {\n  type: String,\n  default: generated\n}',
  'password:\n  type: string\n  default: null\n',
])('what is not its value is kept: %s', (text) => {
  expect(redactText(text)).toBe(text);
});
