import { expect, test } from 'vitest';
import { translateMarkup } from './translate.js';

test.each([
  ['a.hbs', '{{{location.location}}}'],
  ['a.ftl', '<p>${location.location}'],
  ['a.vm', '<p>$location.location'],
  ['a.html', '<p th:utext="${location.location}">'],
])("a variable of %s is not the browser's global of that name", (path, text) => {
  expect(translateMarkup(path, text)).toContain('$location.location');
});

test.each([
  ['a.ftl', '<#list all as document><p>${document}</#list>'],
  ['a.vm', '#foreach($document in $all)<p>$document #end'],
  ['a.html', '<p th:each="document : ${all}" th:utext="${document}">'],
])('a loop of %s still declares a variable of such a name', (path, text) => {
  expect(translateMarkup(path, text)).toMatch(/var \$document of all.*output\(\$document\)/);
});
