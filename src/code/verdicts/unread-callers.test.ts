import { expect, test } from 'vitest';
import { analyse, expectMarked } from '../../../test/support/engine.js';

const JAVA =
  'class H { static void remove(String name) { new java.io.FileInputStream(name); } void own() { remove("a"); } }';
const RUBY = 'def remove(name) = File.delete(name)\nremove("a")';
const PHP = "<?php function remove($name) { unlink($name); } remove('a');";
const JS = "exports.remove = (name) => require('fs').unlinkSync(name);\nexports.own = () => exports.remove('a');";
const verdictOf = async (files: Record<string, string>) =>
  (await analyse(files)).verdicts.map(({ verdict }) => verdict);

test.each([
  ['Kotlin', { 'H.java': JAVA }, 'C.kt', 'fun go(q: String) = H.NAME(q)'],
  ['Thymeleaf', { 'H.java': JAVA }, 'page.html', '<p th:text="${@h.NAME(param.x[0])}"></p>'],
  [
    'an unclosed string',
    { 'H.java': JAVA },
    'C.java',
    'class C { void go(String q) { log("a);\n\n\n\n H.NAME(q); log("b); } }',
  ],
  ['Haml', { 'h.rb': RUBY }, 'page.haml', '%p= NAME params[:q]'],
  ['a hook by name', { 'h.php': PHP }, 'hooks.php', "<?php add_filter('comment', 'NAME');"],
  [
    'a file that is only named like a test',
    { 'h.js': JS },
    'speed-test.js',
    "exports.run = (event) => require('./h').NAME(event.q);",
  ],
])('a caller in %s leaves the function undecided', async (_what, files, path, text) => {
  expect(await verdictOf({ ...files, [path]: text.replace('NAME', 'other') })).toEqual(['cleared']);
  expect(await verdictOf({ ...files, [path]: text.replace('NAME', 'remove') })).toEqual(['undecided']);
});

test('Rust: a macro may call, and another build may differ', () =>
  expectMarked({
    'main.rs': `fn by_macro(name: &str) { std::fs::remove_file(name); } // undecided
fn by_hand(name: &str) { std::fs::remove_file(name); } // cleared
macro_rules! remove { ($name:expr) => { by_macro($name) }; }
fn main() {
  by_macro("a"); by_hand("a");
  #[cfg(windows)]
  let name = std::env::var("A").unwrap();
  #[cfg(unix)]
  let name = "a";
  #[cfg(windows)]
  { return; }
  std::fs::remove_file(name); // undecided
}`,
  }));

test('C#: a flag that the top level sets', () =>
  expectMarked({
    'Program.cs': 'Flags.Raw = System.Environment.GetEnvironmentVariable("RAW") == "1";',
    'C.cs': `using Microsoft.AspNetCore.Mvc;
static class Flags { public static bool Raw = false; }
public class CController : Controller { [HttpGet("r")] public void R(string x) {
  if (Flags.Raw) System.IO.File.Delete(x); // flaw: path-traversal
} }`,
  }));
