// Razor escapes every output, so of a view only these matter: raw output, places where escaping falls short, and loops.

import type { Builder } from '../../ir/builder.js';
import type { Argument, Expr, Position } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import { constantText } from '../../ir/walk.js';
import type { Fragment } from '../markup/dialect.js';
import { Places, placedOutput } from '../markup/places.js';
import { bracketedAt } from '../markup/text.js';
import { layOutFragments } from '../markup/translate.js';

const RAW_OUTPUT = /\bHtml\.Raw\b/g;
const OUTPUT =
  /(?<![\w@])@(?:\((?:[^()\n]|\([^()\n]{0,300}\)){1,500}\)|[A-Za-z_]\w*(?:\??\.\w+|\[[^[\]\n]{0,200}\]|\((?:[^()\n]|\([^()\n]{0,300}\)){0,500}\))*)/g;
/** A statement, or a helper that writes markup or one of the site's addresses. */
const NO_VALUE = /^@(?:(?:if|else|for|foreach|while|switch|using|section|await|model|try|lock)\b|(?:Html|Url|Json)\.)/;
const LOOP = /\bforeach\s*\(\s*[\w.<>?]+\s+(\w+)\s+in\s+([\w.]+)/g;

/** Spells out what `View(…)` leaves unsaid: the view is named for its action, and sees the controller's data. */
export function viewCall(args: Argument[], at: Position, builder: Builder): Expr {
  const action = builder.current;
  const controller = builder.file.classes[action.owner ?? -1]?.name.replace(/Controller$/, '');
  const written = constantText(args[0]?.value);
  const name = written?.includes('/') ? written.replace(/^~?\//, '') : `${controller}/${written ?? action.name}`;
  const variables = {
    Model: args.at(-1)?.value ?? make.NULL,
    ViewBag: builder.name('ViewBag'),
    ViewData: builder.name('ViewData'),
  };
  const entries = Object.entries(variables).map(([key, value]) => ({ key: make.constant(key), value }));
  return make.call(
    make.symbol('Microsoft.AspNetCore.Mvc.ControllerBase.View'),
    [make.constant(name), { kind: 'map', entries }],
    at,
  );
}

export function translateView(_path: string, text: string): string | undefined {
  const fragments: Fragment[] = [];
  let end = 0;
  for (const { index, 0: name } of text.matchAll(RAW_OUTPUT)) {
    // One inside another is part of that one's code already.
    const value = index < end ? undefined : bracketedAt(text, index + name.length);
    if (!value?.code) continue;
    fragments.push({ offset: index, code: `__raw_output(${value.code});` });
    end = value.end;
  }
  const places = new Places(text);
  for (const { index, 0: output } of text.matchAll(OUTPUT)) {
    const place = places.output(index, index + output.length);
    if (place && !NO_VALUE.test(output)) fragments.push({ offset: index, code: placedOutput(output.slice(1), place) });
  }
  if (fragments.length === 0) return undefined;
  for (const { index, 1: item, 2: items } of text.matchAll(LOOP)) {
    fragments.push({ offset: index, code: `var ${item} = null; foreach (var __item in ${items}) ${item} = __item;` });
  }
  return layOutFragments(fragments, text);
}

const SEARCHED_CHARACTERS = 400;
const BROWSER_CODE = /<(\/?)(?:script|style)\b/gi;
const HELPER = /\b(?:Html|Url|Component)\.\w+\(|\bRender\w+\(/g;
/** A statement, a lambda or a method of the view's own, or a call of the platform's. */
const CODE =
  /^\s*(?:@\{|[A-Za-z_]).*\(.*(?:[;,(]|;\s*\})\s*$|@\{.*\w\(|@\(?(?:await )?(?:new |System\.|File\.|Process\.)/;

/** A view may run any C#, and only its raw output is translated. */
export function codeLinesOfView(text: string): number[] {
  let isInBrowserCode = false;
  return text.split('\n').flatMap((line, index) => {
    const wasInside = isInBrowserCode;
    for (const [, closes] of line.matchAll(BROWSER_CODE)) isInBrowserCode = !closes;
    const own = line.slice(0, SEARCHED_CHARACTERS).replace(HELPER, '');
    return CODE.test(own) && (!wasInside || own.includes('@')) ? [index + 1] : [];
  });
}
