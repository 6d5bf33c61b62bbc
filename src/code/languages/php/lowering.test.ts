import { describe, expect, it } from 'vitest';
import { expectMarked } from '../../../../test/support/engine.js';

const VARIABLES = `<?php
$input = $_POST['q'];
function fill(&$target, $value) { $target = $value; }
function remembered() { global $input; static $last = ''; $last = $input; return $last; }
function hidden() { return $input; }
fill($filled, $input);
system($filled); // flaw: command-injection
system(remembered()); // flaw: command-injection
system(hidden());
$name = 'other'; $$name = $input; $alias = &$other;
system($alias); // flaw: command-injection
$rows = []; $rows['a'][] = $input; $rows['b'] = 'ls';
system($rows['b']); // cleared
foreach ($rows as $row) { system($row[0]); } // flaw: command-injection
['x' => $first, 'y' => [, $second]] = array_merge(['x' => 'ls'], ['y' => [1, $input]]);
system($first); // cleared
system($second); // flaw: command-injection
$run = function () use ($input) { system($input); }; // flaw: command-injection
$run();
extract($_GET);
system($anything); // flaw: command-injection
`;

const BLADE = `@extends('layout')
{{-- {!! $name !!} --}}
<p>{{ $name }} @{{ $name }} ada@example.com</p>
@if (count($items) > 0)
  @foreach ($items as $item)
    {!! $item !!} flaw: cross-site-scripting
  @endforeach
@else
  {!! e($name) !!}
@endif
@php $copy = $name; @endphp
@include('parts.title', ['title' => $copy])
<x-alert :text="$name" />
{!! $fixed !!}`;

describe("PHP's semantics", () => {
  it('follows references, globals, arrays and variables that are made by name', () =>
    expectMarked({ 'a.php': VARIABLES }));

  it('shares variables with included files, and lists only the scripts that serve requests', async () => {
    const { routes } = await expectMarked({
      'public/admin/page.php': `<?php
        require_once __DIR__ . '/../../settings.php';
        $name = $_GET['name'];
        include ROOT . '/parts/body.php';
        echo $body; // flaw: cross-site-scripting
        echo $title; // cleared`,
      'settings.php': `<?php define('ROOT', dirname(__FILE__)); $title = 'Shop';`,
      'parts/body.php': '<?php $body = "<p>$name</p>";',
    });
    expect(routes).toEqual(['ANY /admin/page.php']);
  });

  it('resolves namespaces, traits and static calls in any letter case', () =>
    expectMarked({
      'index.php': `<?php
        use App\\Jobs\\{Runner as Job, Quiet};
        (new JOB($_GET['a']))->Run();
        Quiet::run($_GET['a']);`,
      'src/Runner.php': `<?php namespace App\\Jobs;
        trait Runs { function run() { launch($this->run); } }
        class Runner { use Runs; function __construct(private string $run) {} }
        class Quiet { static function run($text) { exec(self::clean($text)); } // cleared
          static function clean($text) { return 'ls ' . escapeshellarg($text); } }`,
      'src/functions.php':
        '<?php namespace App\\Jobs; function launch($line) { exec($line); } // flaw: command-injection',
    }));

  it('follows input into Blade views, their includes and components', () =>
    expectMarked({
      'routes/web.php': `<?php Route::get('/{name}', function ($name) {
        return view('users.show', ['items' => [$name], 'fixed' => '<hr>'] + compact('name')); });`,
      'resources/views/users/show.blade.php': BLADE,
      'resources/views/parts/title.blade.php': '{!! $title !!} flaw: cross-site-scripting',
      'resources/views/components/alert.blade.php': '<?php echo $text ?> flaw: cross-site-scripting',
    }));
});
