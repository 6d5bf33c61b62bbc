import type { Annotation, Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerExpr } from './expressions.js';
import type { Scope } from './scope.js';

/**
 * Nothing checks a hint when the program runs, so `id: int` can hold any text. Such a hint is lowered to this symbol,
 * which is no safe type. Frameworks that do convert their handlers' arguments look for it.
 */
export const HARMLESS_HINT = 'typing.HarmlessHint';
/** A hint that lets a client send any structure. */
export const FREE_FORM_HINT = 'typing.FreeFormHint';

const FREE_FORM = /^(dict|Dict|Mapping|Any|object|JSON|Json)$/;
const HARMLESS =
  /^(Strict|Positive|Negative|NonNegative)?(int|float|bool|Int|Float|Bool)$|^(Decimal|UUID\d?|date|datetime|time|timedelta|Literal|conint|confloat|IPv[46]Address|IPvAnyAddress)$/;
const WRAPPERS = new Set(['Optional', 'Union', 'Annotated', 'Final', 'ClassVar', 'Required', 'Awaitable', 'Mapped']);
const UNINFORMATIVE = /^(str|bytes|None|list|set|tuple|type|List|Set|Tuple|Type|Sequence|Iterable|Callable)$/;

/** The named type in a hint. `enforced` is for the fields of a validating model. */
export function lowerType(node: SyntaxNode | undefined, scope: Scope, enforced = false): Expr | undefined {
  if (!node) return undefined;
  const harmless = make.symbol(enforced ? 'int' : HARMLESS_HINT);
  switch (node.type) {
    case 'type':
    case 'parenthesized_expression':
      return lowerType(node.children[0], scope, enforced);
    case 'identifier':
    case 'attribute':
      if (HARMLESS.test(lastWord(node))) return harmless;
      if (FREE_FORM.test(lastWord(node))) return make.symbol(FREE_FORM_HINT);
      return UNINFORMATIVE.test(lastWord(node)) ? undefined : lowerExpr(node, scope);
    case 'string': {
      const name = node.find('string_content')?.text ?? '';
      return /^[A-Z]\w*$/.test(name) ? scope.builder.name(name) : undefined;
    }
    case 'call':
      return HARMLESS.test(lastWord(node.child('function'))) ? harmless : undefined;
    case 'binary_operator':
    case 'union_type':
      return onlyMember(node.children, scope, enforced);
    case 'generic_type':
    case 'subscript': {
      const name = lastWord(node.children[0]);
      if (!WRAPPERS.has(name)) return lowerType(node.children[0], scope, enforced);
      return onlyMember(typeArguments(node).slice(0, name === 'Union' ? undefined : 1), scope, enforced);
    }
    default:
      return undefined;
  }
}

/** A union names a type only if all its members but None agree: `int | str` is no number. */
function onlyMember(members: readonly SyntaxNode[], scope: Scope, enforced: boolean): Expr | undefined {
  const types = members.filter((member) => member.text !== 'None').map((member) => lowerType(member, scope, enforced));
  return types.length === 1 || types.every((type) => type?.kind === 'symbol' && type.name !== FREE_FORM_HINT)
    ? types[0]
    : undefined;
}

/** The extras of `Annotated[T, Depends(f)]`. */
export function lowerTypeExtras(hint: SyntaxNode | undefined, scope: Scope): Expr[] {
  const node = hint?.type === 'type' ? hint.children[0] : hint;
  if (!node || node.children.length < 2 || lastWord(node.children[0]) !== 'Annotated') return [];
  return typeArguments(node)
    .slice(1)
    .map((extra) => lowerExpr(extra, scope));
}

export function annotationOf(value: Expr, at: Annotation['at']): Annotation {
  return value.kind === 'call' ? { target: value.callee, args: value.args, at } : { target: value, args: [], at };
}

function typeArguments(node: SyntaxNode): readonly SyntaxNode[] {
  return node.find('type_parameter')?.children ?? node.all('subscript');
}

function lastWord(node: SyntaxNode | undefined): string {
  return (node?.child('attribute') ?? node)?.text ?? '';
}
