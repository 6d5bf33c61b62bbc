import { expect, test } from 'vitest';
import { analyse } from '../../../../test/support/engine.js';

const BUSY = `[${'n,'.repeat(2000)}];`;

async function verdictOf(functions, body) {
  const text = `const { exec } = require('child_process'); ${functions}
require('express')().get('/', (req) => { ${body} });`;
  const { verdicts } = await analyse({ 'app.js': text });
  return verdicts.find(({ category }) => category === 'command')?.verdict;
}

test('a costly call with no request in it is cut short, and clears nothing', async () => {
  const functions = (work) => `function inner() { return 'ls'; } function outer() { ${work} return inner(); }`;
  expect(await verdictOf(functions(''), 'exec(outer());')).toBe('cleared');
  expect(await verdictOf(functions(BUSY), 'exec(outer());')).toBe('undecided');
});

test.each([
  ['as an argument', `function outer(a) { ${BUSY} inner(a); } function inner(a) { exec(a); }`, 'outer(req.query.a);'],
  [
    'in its receiver',
    `class Job { constructor(a) { this.a = a; } outer() { ${BUSY} this.inner(); } inner() { exec(this.a); } }`,
    'new Job(req.query.a).outer();',
  ],
])('a costly call with a request %s is followed', async (_how, functions, body) => {
  expect(await verdictOf(functions, body)).toBe('reached');
});

test('the blocks of respond_to run at most once, but after what follows them', async () => {
  const { verdicts } = await analyse({
    'config/routes.rb': `Rails.application.routes.draw { get 'a' => 'jobs#run' }`,
    'app/controllers/jobs_controller.rb': `class JobsController < ApplicationController
  def run
    first = 'ls'
    second = 'ls'
    respond_to do |format|
      system(first)
      format.html { system(second) }
      second = params[:a]
    end
  end
end`,
  });
  expect(verdicts.find(({ line }) => line === 7)?.verdict).toBe('reached');
  expect(verdicts.find(({ line }) => line === 6)?.verdict).toBe('cleared');
});
