import type { Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';
import type { Unit } from './unit.js';

/** These say nothing of a value. One capital letter is, by convention, a type variable. */
const UNINFORMATIVE = /^(var|Object|[A-Z]\d?)$/;
/** What a framework unwraps, so that the type inside is the one that matters. */
const WRAPPERS = /^(ResponseEntity|HttpEntity|Mono|Uni|CompletableFuture|CompletionStage|Callable|DeferredResult)$/;

/** No rule describes this name, so text stays plain text and does not become a library's object. */
export const TEXT = make.symbol('String');

export function lowerType(node: SyntaxNode | undefined, unit: Unit): Expr | undefined {
  switch (node?.type) {
    case 'type_identifier':
    case 'identifier': {
      const name = node.text;
      if (name === 'String') return TEXT;
      return UNINFORMATIVE.test(name) ? undefined : { kind: 'name', name };
    }
    case 'scoped_type_identifier':
    case 'scoped_identifier':
      return qualifiedName(node.text.replace(/<.*>|@\w+|\s/gs, '').split('.'), node, unit);
    case 'generic_type':
      return lowerType(node.children[0], unit);
    case 'annotated_type':
      return lowerType(node.children.at(-1), unit);
    case 'integral_type':
    case 'floating_point_type':
    case 'boolean_type':
      return make.symbol(node.text);
    default:
      return undefined;
  }
}

/** The name of a type that is constructed or extended, which must not be dropped however little it says. */
export function lowerTypeName(node: SyntaxNode | undefined, unit: Unit): Expr {
  const type = lowerType(node, unit);
  if (type === TEXT) return make.symbol('java.lang.String');
  return type ?? { kind: 'name', name: (node?.children[0] ?? node)?.text ?? 'Object' };
}

/** The simple name of what a method gives, once any wrappers are taken off: `String` for `Mono<String>`. */
export function payloadName(node: SyntaxNode | undefined): string {
  if (node?.type !== 'generic_type') return node?.text.split('.').at(-1) ?? '';
  const outer = payloadName(node.children[0]);
  return WRAPPERS.test(outer) ? payloadName(node.children[1]?.children[0]) : outer;
}

/** Packages are lower-case, so the first capitalised segment is the top-level class and the rest are its members. */
export function qualifiedName(segments: string[], node: Pick<SyntaxNode, 'start'>, unit: Unit): Expr {
  const first = segments.findIndex(isTypeName);
  if (first < 0) return make.symbol(segments.join('.'));
  const name = segments.slice(0, first + 1).join('.');
  let value: Expr = first === 0 ? { kind: 'name', name } : make.symbol(name);
  for (const segment of segments.slice(first + 1)) value = make.member(value, segment, unit.builder.at(node));
  return value;
}

export function isTypeName(name: string): boolean {
  const code = name.charCodeAt(0);
  return code >= 65 && code <= 90;
}
