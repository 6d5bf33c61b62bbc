import type { Builder } from '../../ir/builder.js';
import type { Expr } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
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
    case 'interpolated_string_expression':
      return { kind: 'concat', parts: node.children.flatMap((child) => interpolatedPart(child, builder)) };
    case 'integer_literal':
    case 'real_literal':
      return make.numberLiteral(node.text);
    case 'boolean_literal':
      return make.constant(node.text === 'true');
    case 'null_literal':
    case 'default_expression':
      return make.NULL;
    case 'parenthesized_expression':
    case 'await_expression':
    case 'checked_expression':
    case 'ref_expression':
    case 'arrow_expression_clause':
    case 'argument':
    case 'when_clause':
      return node.children.length > 0 ? lowerExpr(node.children.at(-1), builder, expected) : make.THIS;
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
      return make.index(lowerReceiver(node, builder), lowerExpr(subscript.children[0], builder), builder.at(subscript));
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
    case 'tuple_expression':
      return make.list(node.children.map((child) => lowerExpr(child, builder)));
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
  if (node.type === 'interpolation') return [lowerExpr(node.children[1], builder)];
  return /content|escape/.test(node.type) ? [make.constant(make.unescapeText(node.text))] : [];
}

function lowerUnary(node: SyntaxNode, builder: Builder): Expr {
  const value = lowerExpr(node.children[0], builder);
  if (node.has('!')) return node.type === 'prefix_unary_expression' ? make.not(value) : value;
  if (node.has('++') || node.has('--')) {
    return builder.assign(value, make.binary('-', value, make.constant(node.has('++') ? -1 : 1)), builder.at(node));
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
  const value = operator ? make.binary(make.operatorOf(operator), target, right) : right;
  return builder.assign(target, value, builder.at(node));
}
