import type { Builder } from '../../ir/builder.js';
import type { Argument, Expr, MemberExpr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import { EITHER } from '../../ir/tail.js';
import { stepBy, update } from '../../ir/updates.js';
import { lastName } from '../../ir/walk.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerAnonymousObject, lowerCreation, lowerInvocation } from './calls.js';
import { lowerFunction } from './functions.js';
import { bindVariables, lowerPattern, lowerSwitchExpression } from './patterns.js';
import { dottedName, lowerType, simpleName } from './types.js';

const NAMESPACE = /^(global::)?(System|Microsoft|Newtonsoft)(\.\w+)+$/;

/** `expected` is the declared type of whatever receives the value, which is what `new()` makes. */
export function lowerExpr(node: SyntaxNode | undefined, builder: Builder, expected?: Expr): Expr {
  if (!node) return make.NULL;
  const part = (field: string): Expr => lowerExpr(node.child(field), builder);
  const at = builder.at(node);
  switch (node.type) {
    case 'identifier':
    case 'generic_name':
      return builder.name(simpleName(node));
    case 'predefined_type':
    case 'qualified_name':
    case 'typeof_expression':
      return lowerType(node.child('type') ?? node, builder) ?? make.unknown();
    case 'string_literal':
    case 'character_literal':
      return make.constant(make.unescapeText(node.text.slice(1, -1)));
    case 'verbatim_string_literal':
      return make.constant(node.text.slice(2, -1).replaceAll('""', '"'));
    case 'raw_string_literal':
      return make.constant(node.find('raw_string_content')?.text.trim() ?? '');
    case 'interpolated_string_expression': {
      const parts = node.children.flatMap((child) => interpolatedPart(child, builder));
      // The grammar misses an interpolation that comes straight after an escaped brace.
      const missed = Array.from(node.text.matchAll(/\{\{\{(\w*)/g), ([, name = '']) =>
        make.unknown([builder.name(name)]),
      );
      return { kind: 'concat', parts: [...parts, ...missed] };
    }
    case 'integer_literal':
    case 'real_literal':
      return make.numberLiteral(node.text);
    case 'boolean_literal':
      return make.constant(node.text === 'true');
    case 'null_literal':
    case 'default_expression':
      return make.NULL;
    case 'parenthesized_expression':
    case 'checked_expression':
    case 'arrow_expression_clause':
    case 'argument':
    case 'when_clause':
      return node.children.length > 0 ? lowerExpr(node.children.at(-1), builder, expected) : make.THIS;
    case 'await_expression': {
      const task = lowerExpr(node.children.at(-1), builder, expected);
      const isConfigured =
        task.kind === 'call' && task.callee.kind === 'member' && task.callee.name === 'ConfigureAwait';
      return make.awaited(isConfigured ? (task.callee as MemberExpr).object : task, at);
    }
    case 'ref_expression': {
      // A reference is not followed, so both of its ends are in doubt.
      const place = lowerExpr(node.children.at(-1), builder);
      return builder.assign(place, make.conditional(EITHER, place, make.unknown()), at);
    }
    case 'member_access_expression': {
      const name = node.child('name') ?? node;
      if (node.end - node.start < 120 && NAMESPACE.test(node.text)) return make.symbol(dottedName(node));
      return make.member(lowerReceiver(node, builder), simpleName(name), builder.at(name));
    }
    case 'conditional_access_expression': {
      const binding = node.children.at(-1) ?? node;
      const name = binding.child('name');
      if (name) return make.member(part('condition'), simpleName(name), builder.at(name));
      return make.index(part('condition'), lowerExpr(binding.children[0], builder), builder.at(binding));
    }
    case 'element_access_expression': {
      const subscript = node.child('subscript') ?? node;
      const [holder, keys] = [lowerReceiver(node, builder), subscript.children.map((key) => lowerExpr(key, builder))];
      // The grammar reads a cast of a collection, `(List<T>) [.. a, b]`, as an index.
      if (keys.length > 1 && subscript.children.some((key) => key.find('range_expression'))) return make.unknown(keys);
      if (subscript.children[0]?.find('range_expression')) return make.builtin('slice', [holder, ...keys], at);
      // Classic ASP.NET's `Request[name]` looks among all the parameters.
      const table = lastName(holder) === 'Request' ? make.member(holder, 'Params', at) : holder;
      return make.index(table, keys.length === 1 ? (keys[0] as Expr) : make.list(keys), builder.at(subscript));
    }
    case 'invocation_expression':
      return lowerInvocation(node, builder);
    case 'object_creation_expression':
    case 'implicit_object_creation_expression':
      return lowerCreation(node, lowerType(node.child('type'), builder) ?? expected, builder);
    case 'anonymous_object_creation_expression':
      return lowerAnonymousObject(node, builder);
    case 'array_creation_expression':
    case 'implicit_array_creation_expression': {
      const items = node.find('initializer_expression');
      return items ? lowerExpr(items, builder) : make.builtin('shuffle', [make.list([make.NULL])], at);
    }
    case 'initializer_expression':
    case 'collection_expression':
    case 'element_binding_expression':
    case 'tuple_expression': {
      const items = node.children.map((child): Argument => {
        const spread = child.type === 'spread_element' ? child : child.find('spread_element');
        if (spread) return { value: lowerExpr(spread.children[0], builder), spread: 'items' };
        // After a cast, the grammar reads a spread as a range.
        if (child.text.startsWith('..')) return { value: lowerExpr(child, builder), spread: 'items' };
        const item = child.type === 'collection_element' ? child.children[0] : child;
        return { value: lowerExpr(item?.type === 'expression_element' ? item.children[0] : item, builder) };
      });
      return { kind: 'list', items, byValue: node.type === 'tuple_expression' || undefined };
    }
    case 'lambda_expression':
    case 'anonymous_method_expression':
      return { kind: 'function', index: lowerFunction(node, builder, { name: '', lexicalThis: true }) };
    case 'binary_expression':
      return make.binary(make.operatorOf(node.tokens[0]), part('left'), part('right'));
    case 'prefix_unary_expression':
    case 'postfix_unary_expression':
      return lowerUnary(node, builder);
    case 'conditional_expression':
      return make.conditional(part('condition'), part('consequence'), part('alternative'));
    case 'assignment_expression':
      return lowerAssignment(node, builder);
    case 'cast_expression':
      if (/^s?byte$/.test(node.child('type')?.text ?? '')) return make.roughly(part('value'), at);
      if (node.child('type')?.text === 'char') return make.builtin('from_code', [part('value')], at);
      return make.typed(lowerType(node.child('type'), builder), part('value'));
    case 'as_expression':
      return make.typed(lowerType(node.child('right'), builder), part('left'));
    case 'is_pattern_expression':
      return builder.sequence(() => {
        const tested = part('expression');
        return lowerPattern(
          node.child('pattern'),
          tested.kind === 'name' ? tested : builder.temporary(tested, at),
          builder,
        );
      });
    case 'switch_expression':
      return lowerSwitchExpression(node, builder);
    case 'throw_expression':
      return {
        kind: 'block',
        body: [{ kind: 'throw', value: lowerExpr(node.children[0], builder), at }],
        value: make.NULL,
      };
    default:
      return make.unknown(node.children.map((child) => lowerExpr(child, builder)));
  }
}

/** `this` and `base` are tokens, not nodes. */
function lowerReceiver(node: SyntaxNode, builder: Builder): Expr {
  if (node.has('base')) return { kind: 'super' };
  return node.has('this') ? make.THIS : lowerExpr(node.child('expression'), builder);
}

function interpolatedPart(node: SyntaxNode, builder: Builder): Expr[] {
  if (node.type === 'interpolation') {
    const value = lowerExpr(node.children[1], builder);
    return [node.children.some(({ type }) => type.endsWith('_clause')) ? make.roughly(value, builder.at(node)) : value];
  }
  return /content|escape/.test(node.type)
    ? [make.constant(make.unescapeText(node.text.replace(/([{}])\1/g, '$1')))]
    : [];
}

function lowerUnary(node: SyntaxNode, builder: Builder): Expr {
  const value = lowerExpr(node.children[0], builder);
  if (node.has('!')) return node.type === 'prefix_unary_expression' ? make.not(value) : value;
  if (node.has('++') || node.has('--')) {
    return stepBy(builder, value, node.has('++') ? 1 : -1, node.type === 'postfix_unary_expression', builder.at(node));
  }
  return make.binary(node.has('-') ? '-' : 'other', make.constant(0), value);
}

function lowerAssignment(node: SyntaxNode, builder: Builder): Expr {
  const left = node.child('left');
  const right = node.has('this') ? make.THIS : lowerExpr(node.child('right'), builder);
  if (left?.type === 'tuple_expression') {
    return builder.sequence(() => {
      bindVariables(left, right, builder);
      return make.NULL;
    });
  }
  const target = lowerExpr(left, builder);
  const operator = node.tokens.find((token) => token.endsWith('='))?.slice(0, -1);
  if (!operator) return builder.assign(target, right, builder.at(node));
  return update(builder, target, (current) => make.binary(make.operatorOf(operator), current, right), builder.at(node));
}
