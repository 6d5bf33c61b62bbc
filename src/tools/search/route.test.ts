import { expect, test } from 'vitest';
import { stepsOf } from './route.js';

test.each([
  ['Read the file, then commit it and open an issue.', ['Read the file', 'commit it', 'open an issue']],
  ['buy salt and pepper', ['buy salt, pepper']],
  ['1. fetch example.com\n2. save the page', ['fetch example.com', 'save the page']],
  ['查询天气，然后合并文件并发送邮件', ['查询天气', '合并文件', '发送邮件']],
])('%j has the steps %j', (task, steps) => {
  expect(stepsOf(task)).toEqual(steps);
});
