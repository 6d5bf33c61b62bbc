import { test } from 'vitest';
import { expectMarked } from '../../../../test/support/engine.js';

test('a parameter that a callback calls is a doubt, and its other parameters are input', () =>
  expectMarked({
    'check.php': `<?php
Checker::each($_POST, function ($attribute, $value, $fail) {
  system($value); // flaw: command-injection
  $fail('It is taken.'); // undecided
});
array_map(function ($name) { $name(); }, $_GET['names']); // flaw: code-injection`,
  }));
