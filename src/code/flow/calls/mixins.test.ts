// A method that a mixin brings is the one that runs.
import { test } from 'vitest';
import { expectMarked } from '../../../../test/support/engine.js';

test('Ruby: included and prepended modules', () =>
  expectMarked({
    'app.rb': `require 'sinatra'
module Chosen
  def line; @given; end
end
module Fixed
  def line; 'ls'; end
end
class Base
  def initialize(given); @given = given; end
  def line; 'ls'; end
end
class OverParent < Base
  include Chosen
end
class LastWins < Base
  include Fixed
  include Chosen
end
class FirstOfOneCall < Base
  include Fixed, Chosen
end
class OverItself < Base
  prepend Chosen
  def line; 'ls'; end
end
class Own < Base
  include Chosen
  def line; 'ls'; end
end
get '/' do
  system(OverParent.new(params[:a]).line) # flaw: command-injection
  system(LastWins.new(params[:a]).line) # flaw: command-injection
  system(OverItself.new(params[:a]).line) # flaw: command-injection
  system(FirstOfOneCall.new(params[:a]).line) # cleared
  system(Own.new(params[:a]).line) # cleared
  'done'
end`,
  }));

test('a subclass of an object that was not seen made takes its method from a mixin', () =>
  expectMarked({
    'job.py': `import os, flask
class Base:
    def line(self): return 'ls'
    def run(self): os.system(self.line()) # flaw: command-injection
class Chosen:
    def line(self): return flask.request.args['a']
class Job(Chosen, Base): pass`,
    'job.php': `<?php
class Base {
  function line() { return 'ls'; }
  function run() { system($this->line()); } // flaw: command-injection
}
trait Chosen { function line() { return $_GET['a']; } }
class Job extends Base { use Chosen; }`,
  }));

test('PHP: a subclass overrides a method of a parent whose name has capitals', () =>
  expectMarked({
    'BaseJob.php': `<?php namespace App;
class BaseJob {
  function commandLine() { return 'ls'; }
  function run() { system($this->commandLine()); } // flaw: command-injection
}`,
    'Job.php': `<?php namespace App;
class MiddleJob extends BaseJob {}
class Job extends MiddleJob { function commandLine() { return $_GET['a']; } }`,
  }));
