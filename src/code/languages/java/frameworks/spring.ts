import type { Binding } from '../../../contract/language.js';
import type { Builder } from '../../../ir/builder.js';
import type { Annotation, ClassIR, Expr, Parameter } from '../../../ir/ir.js';
import * as make from '../../../ir/make.js';
import { constantText, lastName } from '../../../ir/walk.js';
import { MAX_ANNOTATION_CHOICES } from '../../../limits.js';
import { annotationName, elementValues, findAnnotation } from '../annotations.js';
import { type Candidate, type FoundEntry, HTML_BODY, returnsText, typeName } from './entries.js';

export const MAPPING = /^(Request|Get|Post|Put|Delete|Patch)Mapping$/;
const SUPPLIED_TYPE =
  /^((Http)?Servlet(Request|Response)|Multipart(HttpServlet)?Request|(Native)?WebRequest|HttpSession|WebSession|ServerWebExchange|ServerHttp(Request|Response)|ModelAndView|RedirectAttributes|BindingResult|Errors|SessionStatus|Principal|(OAuth2|BearerToken|Saml2)?Authentication|\w*AuthenticationToken|UserDetails|Jwt|Locale|TimeZone|ZoneId|HttpMethod|UriComponentsBuilder|Pageable|Sort|OutputStream|Writer|PrintWriter)$/;
const REQUEST_ANNOTATION = /^(Request(Body|Param|Header|Part)|PathVariable|MatrixVariable|CookieValue)$/;
const SUPPLIED_ANNOTATION = /^(Value|SessionAttribute|RequestAttribute|\w*Principal|(Current|Login|Auth)\w+)$/;

export function springEntries({ owner, method }: Candidate): FoundEntry[] {
  const mapping = method.annotations?.findLast((annotation) => MAPPING.test(annotationName(annotation)));
  if (!mapping || findAnnotation(owner, 'FeignClient', 'HttpExchange')) return [];
  const outer = findAnnotation(owner, 'RequestMapping');
  const verbs = [...new Set([...verbsOf(mapping), ...verbsOf(outer)])].slice(0, MAX_ANNOTATION_CHOICES);
  const contract = {
    bindings: method.parameters.map(bindingOf),
    returns: returnsOf({ owner, method }, mapping, outer),
  };
  return (outer ? pathsOf(outer) : [inheritedPrefix(owner)]).flatMap((prefix) =>
    pathsOf(mapping).flatMap((path) =>
      (verbs.length > 0 ? verbs : ['ANY']).map((verb) => ({
        type: 'http' as const,
        framework: 'spring',
        method: verb,
        path: [prefix, path],
        at: mapping.at,
        ...contract,
      })),
    ),
  );
}

/** The global name under which a class's file publishes its prefix, for the classes that extend it. */
const prefixName = (parent: string): string => `spring#${parent}`;

export function definePrefixes(builder: Builder): void {
  for (const made of builder.file.classes) {
    const [prefix] = elementValues(findAnnotation(made, 'RequestMapping'), 'value', 'path');
    if (prefix) builder.define(prefixName(made.name), prefix, prefixName(made.name));
  }
}

/** The first of these that is text counts. */
function inheritedPrefix({ bases, at }: ClassIR): string | Expr {
  const choices = [...bases.map((base) => make.symbol(prefixName(lastName(base)))), make.constant('')];
  return bases.length > 0 ? make.builtin('element', [make.list(choices)], at) : '';
}

export function pathsOf(mapping: Annotation | undefined): (string | Expr)[] {
  const paths = elementValues(mapping, 'value', 'path').slice(0, MAX_ANNOTATION_CHOICES);
  return paths.length > 0 ? paths : [''];
}

function verbsOf(mapping: Annotation | undefined): string[] {
  const verb = mapping && MAPPING.exec(annotationName(mapping))?.[1];
  return verb && verb !== 'Request' ? [verb.toUpperCase()] : elementValues(mapping, 'method').map(lastName);
}

/** Whatever Spring does not supply itself, it binds from the request, with or without an annotation. */
function bindingOf(parameter: Parameter): Binding {
  const annotations = (parameter.annotations ?? []).map(annotationName);
  if (annotations.some((name) => REQUEST_ANNOTATION.test(name))) return 'input';
  if (annotations.some((name) => SUPPLIED_ANNOTATION.test(name))) return 'declared';
  const type = typeName(parameter);
  if (/^(Model|ModelMap|Map)$/.test(type) && annotations.length === 0) return { type: 'org.springframework.ui.Model' };
  if (/^(OutputStream|Writer|PrintWriter)$/.test(type)) return { type: 'java.io.ResponseWriter' };
  return SUPPLIED_TYPE.test(type) ? { supplied: SUPPLIED_TYPE.source } : 'input';
}

function returnsOf(
  { owner, method }: Omit<Candidate, 'file'>,
  mapping: Annotation,
  outer?: Annotation,
): string | undefined {
  if (typeName({ type: method.returnType }) === 'ModelAndView') return 'org.springframework.web.servlet.modelAndView';
  if (!returnsText(method)) return undefined;
  const isBody =
    findAnnotation(owner, 'RestController', 'ResponseBody') ||
    findAnnotation(method, 'ResponseBody') ||
    typeName({ type: method.returnType }) !== 'String';
  if (!isBody) return 'org.springframework.web.servlet.view';
  // With no stated type, a browser's Accept header makes the text HTML.
  const own = elementValues(mapping, 'produces');
  const produced = own.length > 0 ? own : elementValues(outer, 'produces');
  return produced.length === 0 || produced.some(isHtml) ? HTML_BODY : undefined;
}

export function isHtml(mediaType: Expr): boolean {
  return /html|svg|^ALL|\*\/\*/i.test(constantText(mediaType) ?? lastName(mediaType));
}
