// Each line of a table is a handler's body, after the verdict that its sinks must get: the worst of them, where it has
// several. `open` is either of `reached` and `undecided`.
import { expect } from 'vitest';
import { analyse } from './engine.js';

export type Program = (bodies: string[]) => Record<string, string>;

export const lines = (bodies: string[], handler: (body: string, index: number) => string) =>
  bodies.map(handler).join('\n');

/** The first handler is on the second line of the first file. */
export async function expectVerdicts(program: Program, table: string, others: Record<string, string> = {}) {
  const rows = Array.from(table.matchAll(/^ *(reached|undecided|open|cleared) +(.*)$/gm));
  const files = program(rows.map(([, , body]) => body!));
  const { verdicts } = await analyse({ ...files, ...others });
  const wrong = rows.flatMap(([, wanted, body], index) => {
    const own = verdicts.filter(({ file, line }) => file === Object.keys(files)[0] && line === index + 2);
    const worst = ['reached', 'undecided', 'cleared'].flatMap((kind) =>
      own.filter(({ verdict }) => verdict === kind),
    )[0];
    const isRight = wanted === 'open' ? worst && worst.verdict !== 'cleared' : worst?.verdict === wanted;
    return isRight ? [] : [`${body} is ${worst?.verdict}, not ${wanted}: ${worst?.reason}`];
  });
  if (wrong.length > 0) expect.fail(wrong.join('\n'));
  expect(rows).not.toEqual([]);
}

export const javascript: Program = (bodies) => ({
  'app.js': `const app = require('express')(), fs = require('fs'), path = require('path'), { exec, spawn } = require('child_process'), esc = require('escape-html'), quote = require('shell-escape'), mysql = require('mysql'), db = mysql.createConnection(), format = require('pg-format'), axios = require('axios'), lib = require('unknown'), OK = /^\\w+$/; async function known(a) { return ['a', 'b'].includes(a); }
${lines(bodies, (body, index) => `app.get('/${index}', async (req, res) => { const x = req.query.x; ${body} });`)}`,
});

export const python: Program = (bodies) => ({
  'app.py': `import os, re, mimetypes, unicodedata, html, json, shlex, sqlite3, string, requests, httpx, flask, pathlib, urllib.parse as up; from flask import request, redirect; app = flask.Flask('a'); x = lambda: request.args['x']; db = sqlite3.connect('a')
${lines(bodies, (body, index) => `app.add_url_rule('/${index}', 'v${index}', lambda: [(lambda x: ${body})(x()), ''][1])`)}`,
});

export const php: Program = (bodies) => ({
  'page.php': `<?php $db = new mysqli();\n${lines(bodies, (body, index) => `function f${index}($x, $db) { ${body} } f${index}($_GET['x'], $db);`)}`,
});

export const java: Program = (bodies) => ({
  'C.java': `import org.springframework.web.bind.annotation.*; import javax.servlet.http.*; import javax.xml.parsers.*; import java.io.*; import java.nio.file.*; import java.util.*; import org.jsoup.Jsoup; import org.jsoup.safety.Safelist; @RestController class C { org.springframework.web.client.RestTemplate http; static final String DOCTYPE = "http://apache.org/xml/features/disallow-doctype-decl";
${lines(bodies, (body, index) => `@GetMapping("/${index}") void h${index}(@RequestParam String x, boolean on, HttpServletRequest req, HttpServletResponse res) throws Exception { ${body} }`)}
}`,
});

export const go: Program = (bodies) => ({
  'main.go': `package main; import ("bufio"; "fmt"; "html"; "html/template"; "net/http"; "os"; "os/exec"; "regexp"; "strconv"; "strings"); func main() {
${lines(bodies, (body, index) => `http.HandleFunc("/${index}", func(w http.ResponseWriter, r *http.Request) { x := r.FormValue("x"); ${body} })`)}
}`,
});

export const ruby: Program = (bodies) => ({
  'app.rb': `require 'sinatra'\n${lines(bodies, (body, index) => `get('/${index}') { x = params[:x]; ${body}; '' }`)}`,
});
