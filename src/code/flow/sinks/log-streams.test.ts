import { expect, test } from 'vitest';
import { analyse } from '../../../../test/support/engine.js';

test('output to a standard stream or a log is no HTML sink, unless the stream is a response', async () => {
  const { verdicts } = await analyse({
    'a.go': `package main
import ("fmt"; "io"; "log"; "net/http"; "os")
func page(w http.ResponseWriter, r *http.Request) {
  x := r.FormValue("x")
  fmt.Fprintln(os.Stderr, x)
  fmt.Fprintln(os.Stderr, "usage")
  io.WriteString(os.Stdout, x)
  fmt.Fprintln(log.Writer(), x)
  stdout := w
  fmt.Fprintln(stdout, x)
}
func main() { http.HandleFunc("/", page) }`,
    'a.js': `require('express')().get('/', (req) => {
  const text = '<b>' + req.query.x;
  process.stderr.write(text);
  const out = process.stdout;
  out.write(text);
  accessLogStream.write(text);
  other.write(text);
});`,
  });
  expect(verdicts.map(({ file, line, verdict }) => `${file}:${line} ${verdict}`).sort()).toEqual([
    'a.go:10 reached',
    'a.js:7 reached',
  ]);
});

test('a writer on a known stream is no path sink', async () => {
  const { verdicts, notSinks } = await analyse({
    'C.cs': `using System; using System.IO; using Microsoft.AspNetCore.Mvc;
public class C : Controller {
  [HttpGet("/")] public void Get(string name) {
    new StreamWriter(Console.OpenStandardError());
    new StreamWriter(new MemoryStream(System.Text.Encoding.UTF8.GetBytes(name)));
    new StreamWriter(name);
  }
}`,
  });
  const listed = verdicts.filter(({ id }) => !notSinks.includes(id));
  expect(listed.map(({ line, verdict }) => `${line} ${verdict}`)).toEqual(['6 reached']);
});
