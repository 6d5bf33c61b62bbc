// A page becomes Java statements. Scriptlets stay as they are, and outputs and standard tags become calls.
import type { Builder } from '../../ir/builder.js';
import * as make from '../../ir/make.js';
import type { Fragment } from '../markup/dialect.js';
import { printedValues } from '../markup/expression-language.js';
import { Places, placedOutput } from '../markup/places.js';
import { scanTags, type Tag } from '../markup/tags.js';
import { layOutFragments } from '../markup/translate.js';

export const PAGE_FILE = /\.(jsp[fx]?|tagx?)$/i;

const IMPLICIT_OBJECTS = {
  request: 'javax.servlet.http.HttpServletRequest',
  response: 'javax.servlet.http.HttpServletResponse',
  session: 'javax.servlet.http.HttpSession',
  out: 'java.io.ResponseWriter',
  application: 'javax.servlet.ServletContext',
  pageContext: 'javax.servlet.jsp.PageContext',
  param: 'javax.el.param',
  paramValues: 'javax.el.param',
  header: 'javax.el.header',
  headerValues: 'javax.el.header',
  cookie: 'javax.el.cookie',
};
const EXPRESSION = /(?<!\\)\$\{([^{}]*)\}/g;
const XML_SCRIPT = /<jsp:(scriptlet|expression|declaration|directive\.page|directive\.include)\b(?: {0,20}>)?/g;
const XML_OPENERS: Record<string, string> = {
  scriptlet: '<%',
  expression: '<%=',
  declaration: '<%!',
  'directive.page': '<%@ page',
  'directive.include': '<%@ include',
};
const ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };

/** Tags whose attribute is a sink, and the call that it amounts to. */
const TAG_CALLS = new Map([
  ['c:redirect', ['url', 'response.sendRedirect']],
  ['c:import', ['url', 'new java.net.URL']],
  ['jsp:include', ['page', 'request.getRequestDispatcher']],
  ['jsp:forward', ['page', 'request.getRequestDispatcher']],
  ['spring:eval', ['expression', '__evaluate']],
]);

export function definePageObjects(builder: Builder): void {
  builder.file.template = true;
  for (const [name, type] of Object.entries(IMPLICIT_OBJECTS)) builder.define(name, make.symbol(type));
  for (const name of ['javax.servlet', 'javax.servlet.http']) builder.file.opens.push(make.symbol(name));
}

export function translatePage(_path: string, text: string): string | undefined {
  const fragments: Fragment[] = [];
  const markup = takeScripts(inClassicSyntax(text), fragments);
  const libraryTags = libraryTagsIn(markup);
  let printedFrom = 0;
  let inQuery = false;
  const places = new Places(markup);
  for (const tag of [...libraryTags, undefined]) {
    for (const match of markup.slice(printedFrom, tag?.start).matchAll(EXPRESSION)) {
      places.output(printedFrom + match.index, printedFrom + match.index + match[0].length);
      const callee = inQuery ? 'java.sql.Statement.execute' : '__raw_output';
      fragments.push({ offset: printedFrom + match.index, code: `${callee}(${printedValues(match[1] ?? '')});` });
    }
    if (!tag) break;
    if (/^sql:(query|update)$/.test(tag.name)) inQuery = !tag.closing && !tag.empty;
    const writes = !tag.closing && /:(out|url|message)$/.test(tag.name);
    const place = writes ? places.output(tag.start, tag.end) : void places.skip(tag.start, tag.end);
    const code = tag.closing ? '' : translateTag(tag, place);
    if (code) fragments.push({ offset: tag.start, code });
    printedFrom = tag.end;
  }
  // Both are ways to name a variable of the page's context.
  const plain = (code: string): string =>
    code.replace(/\brequestScope\.|\brequest\.getAttribute\("([A-Za-z_]\w*)"\)/g, '$1');
  return layOutFragments(
    fragments.map(({ offset, code }) => ({ offset, code: plain(code) })),
    text,
  );
}

/** A `c:out` may also stand inside an attribute of one of the page's own tags. */
function libraryTagsIn(markup: string): Tag[] {
  const outer = scanTags(markup).filter(({ name }) => name.includes(':'));
  const starts = new Set(outer.map(({ start }) => start));
  const withoutOwnTags = markup.replace(/<(?=\/?[A-Za-z][\w.-]*[\s>/])/g, ' ');
  const inner = scanTags(withoutOwnTags).filter(({ name, start }) => name === 'c:out' && !starts.has(start));
  return [...outer, ...inner].sort((left, right) => left.start - right.start);
}

/** `<jsp:scriptlet>` and its kin as `<% %>`. Every offset and line stays. */
function inClassicSyntax(text: string): string {
  const fitted = (old: string, written: string): string => written + old.slice(written.length).replace(/[^\r\n]/g, ' ');
  let classic = '';
  for (const { 0: opening, 1: name = '', index } of text.matchAll(XML_SCRIPT)) {
    if (index < classic.length) continue;
    const start = index + opening.length;
    const closer = name.startsWith('directive') ? '/>' : `</jsp:${name}`;
    const end = text.indexOf(closer, start);
    if (end < 0) break;
    const script = text
      .slice(start, end)
      .replace(/<!\[CDATA\[|\]\]>/g, (mark) => fitted(mark, ''))
      .replace(/(?:&(?:lt|gt|amp|quot|apos);)+=?/g, (run) =>
        fitted(
          run,
          run.replace(/&(\w+);/g, (_, key) => ENTITIES[key] ?? ''),
        ),
      );
    classic +=
      text.slice(classic.length, index) + fitted(opening, XML_OPENERS[name] ?? '') + script + fitted(closer, '%>');
  }
  return classic + text.slice(classic.length);
}

/** Adds the fragments of everything between `<%` and `%>`, and gives the text with those parts blanked. */
function takeScripts(text: string, fragments: Fragment[]): string {
  let markup = '';
  for (let start = text.indexOf('<%'); start >= 0; start = text.indexOf('<%', markup.length)) {
    const closer = text.startsWith('<%--', start) ? '--%>' : '%>';
    const end = text.indexOf(closer, start + 2);
    if (end < 0) break;
    // The attribute of a library's tag is that tag's to escape.
    const isTagAttribute = /<\w+:\w+\s[^<>]*$/.test(text.slice(Math.max(markup.length, start - 200), start));
    const code = closer === '%>' ? translateScript(text.slice(start + 2, end), isTagAttribute) : '';
    if (code) fragments.push({ offset: start, code });
    markup += text.slice(markup.length, start) + ' '.repeat(end + closer.length - start);
  }
  return markup + text.slice(markup.length);
}

function translateScript(script: string, isTagAttribute: boolean): string {
  if (script.startsWith('=')) return `${isTagAttribute ? '__escape' : '__raw_output'}(${script.slice(1)});`;
  // A comment on the last line would swallow whatever comes next on that line.
  if (!script.startsWith('@')) return script.replace(/^!/, '').replace(/(^|[\s;{}])\/\/[^\n"]{0,500}$/, '$1');
  const included = /^@\s*include\s+file\s*=\s*["']([\w./-]+)/.exec(script)?.[1];
  if (included) return `__include("${included}");`;
  const imported = [...script.matchAll(/\bimport\s*=\s*["']([^"']*)/g)].flatMap(
    (match) => match[1]?.match(/[\w.*]+/g) ?? [],
  );
  return imported.map((name) => `import ${name};`).join(' ');
}

function translateTag({ name, attributes }: Tag, place: string | undefined): string {
  const text = (attribute: string): string => attributes.get(attribute)?.value ?? '';
  const variable = /^[A-Za-z_]\w*$/.test(text('var')) ? text('var') : undefined;
  if (name === 'c:out' && text('escapeXml') === 'false') return `__raw_output(${attributeCode(text('value'))});`;
  if (name === 'c:out') return placedOutput(attributeCode(text('value')), place);
  if (name === 'c:set' && variable) return `var ${variable} = ${attributeCode(text('value'))};`;
  if (name === 'c:forEach' && variable && text('items')) {
    return `var ${variable} = null; for (var __item : ${attributeCode(text('items'))}) ${variable} = __item;`;
  }
  if (name.startsWith('sql:') && text('sql')) return `java.sql.Statement.execute(${attributeCode(text('sql'))});`;
  if (name === 'jsp:include' && /^[\w./-]+$/.test(text('page'))) return `__include("${text('page')}");`;
  const [attribute, callee] = TAG_CALLS.get(name) ?? [];
  return attribute && text(attribute).includes('${') ? `${callee}(${attributeCode(text(attribute))});` : '';
}

function attributeCode(value: string): string {
  const parts = value
    .split(EXPRESSION)
    .map((part, index) => (index % 2 === 1 ? printedValues(part) : part && JSON.stringify(part)));
  return parts.filter(Boolean).join(' + ') || '""';
}
