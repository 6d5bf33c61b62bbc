import type { Builder } from '../../ir/builder.js';
import type { Argument, Expr } from '../../ir/ir.js';
import { GETTER, SETTER } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import { EITHER } from '../../ir/tail.js';
import { stepBy, update } from '../../ir/updates.js';
import { constantText } from '../../ir/walk.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerClass } from './classes.js';
import { lowerFunction } from './functions.js';
import { lastMatch, noteLastMatch } from './last-match.js';
import { importOf } from './modules.js';
import { bindPattern } from './patterns.js';
import { isRequire, loadsBuiltin } from './require.js';

export function lowerExpr(node: SyntaxNode | undefined, builder: Builder): Expr {
  if (!node) return make.NULL;
  const part = (field: string): Expr => lowerExpr(node.child(field), builder);
  switch (node.type) {
    case 'identifier':
    case 'shorthand_property_identifier':
      return builder.name(node.text);
    case 'this':
      return make.THIS;
    case 'super':
      return { kind: 'super' };
    case 'string':
      return make.constant(stringValue(node));
    case 'number':
      return make.numberLiteral(node.text);
    case 'true':
    case 'false':
      return make.constant(node.type === 'true');
    case 'null':
    case 'undefined':
      return make.NULL;
    case 'regex':
      return make.builtin(
        'pattern',
        ['pattern', 'flags'].map((part) => make.constant(node.child(part)?.text ?? '')),
        builder.at(node),
      );
    case 'template_string':
      return lowerTemplate(node, builder);
    case 'parenthesized_expression':
    case 'non_null_expression':
    case 'as_expression':
    case 'satisfies_expression':
    case 'instantiation_expression':
    case 'computed_property_name':
    case 'expression_statement':
    case 'jsx_expression':
      return lowerExpr(node.children[0], builder);
    case 'await_expression':
      return make.awaited(lowerExpr(node.children[0], builder), builder.at(node));
    case 'type_assertion':
      return lowerExpr(node.children.at(-1), builder);
    case 'member_expression': {
      const property = node.child('property') ?? node;
      return lastMatch(node, builder) ?? make.member(part('object'), property.text, builder.at(property));
    }
    case 'subscript_expression':
      return make.index(part('object'), part('index'), builder.at(node.child('index') ?? node));
    case 'call_expression':
    case 'new_expression':
      return lowerCall(node, builder);
    case 'array':
      // A hole moves the items after it.
      if (
        node.children.some((item, position) =>
          /,\s*,|\[\s*,/.test(node.source.slice(node.children[position - 1]?.end ?? node.start, item.start)),
        )
      )
        return make.builtin('mixed', [{ kind: 'list', items: lowerArguments(node, builder) }], builder.at(node));
      return { kind: 'list', items: lowerArguments(node, builder) };
    case 'object':
      return { kind: 'map', entries: node.children.map((entry) => lowerEntry(entry, builder)) };
    case 'arrow_function':
    case 'function_expression':
    case 'generator_function':
      return { kind: 'function', index: lowerFunction(node, builder, { name: node.child('name')?.text ?? '' }) };
    case 'class':
      return lowerClass(node, builder);
    case 'binary_expression':
      return make.binary(make.operatorOf(node.tokens[0]), part('left'), part('right'));
    case 'unary_expression':
      return lowerUnary(node, builder);
    case 'ternary_expression':
      return make.conditional(part('condition'), part('consequence'), part('alternative'));
    case 'assignment_expression':
      return lowerAssignment(node, builder);
    case 'augmented_assignment_expression': {
      const operator = make.operatorOf(node.tokens[0]?.slice(0, -1));
      return update(
        builder,
        part('left'),
        (current) => make.binary(operator, current, part('right')),
        builder.at(node),
      );
    }
    case 'update_expression': {
      const isPostfix = node.child('argument')?.start === node.start;
      return stepBy(builder, part('argument'), node.has('++') ? 1 : -1, isPostfix, builder.at(node));
    }
    case 'sequence_expression':
      return builder.sequence(() => {
        for (const child of node.children.slice(0, -1)) builder.evaluate(lowerExpr(child, builder), builder.at(child));
        return lowerExpr(node.children.at(-1), builder);
      });
    case 'yield_expression':
      return builder.sequence(() => {
        const at = builder.at(node);
        const value = lowerExpr(node.children[0], builder);
        builder.emit({ kind: 'yield', value: node.has('*') ? make.builtin('element', [value], at) : value, at });
        return make.unknown();
      });
    case 'jsx_element':
    case 'jsx_self_closing_element':
      return make.call(make.symbol('template.escape'), lowerJsx(node, builder), builder.at(node));
    default:
      return make.unknown(node.children.map((child) => lowerExpr(child, builder)));
  }
}

/** Lowers a value that is about to get a name, and gives that name to a function that has none. */
export function lowerNamed(node: SyntaxNode | undefined, name: string, builder: Builder): Expr {
  const value = lowerExpr(node, builder);
  const made = value.kind === 'function' ? builder.file.functions[value.index] : undefined;
  if (made && !made.name) made.name = name;
  return value;
}

export function lowerArguments(node: SyntaxNode | undefined, builder: Builder): Argument[] {
  return (node?.children ?? []).map((child) =>
    child.type === 'spread_element'
      ? { value: lowerExpr(child.children[0], builder), spread: 'items' }
      : { value: lowerExpr(child, builder) },
  );
}

export function lowerKey(node: SyntaxNode | undefined, builder: Builder): Expr {
  if (node?.text === '[Symbol.iterator]') return make.constant('@@iterator');
  return node?.type.endsWith('identifier') ? make.constant(node.text) : lowerExpr(node, builder);
}

export function stringValue(node: SyntaxNode): string {
  return make.unescapeText(node.text.slice(1, -1));
}

function lowerTemplate(node: SyntaxNode, builder: Builder): Expr {
  if (!node.find('template_substitution')) return make.constant(stringValue(node));
  const parts = node.children.map((child) =>
    child.type === 'template_substitution'
      ? lowerExpr(child.children[0], builder)
      : make.constant(make.unescapeText(child.text)),
  );
  return { kind: 'concat', parts };
}

function lowerCall(node: SyntaxNode, builder: Builder): Expr {
  const target = node.child('function') ?? node.child('constructor') ?? node;
  const list = node.child('arguments');
  const args = list?.type === 'template_string' ? tagArguments(list, builder) : lowerArguments(list, builder);
  // The grammar reads `await (a).b()` as a call of `await`.
  if (target.text === 'await' && args[0]) return make.awaited(args[0].value, builder.at(node));
  const specifier = constantText(args[0]?.value);
  if (isRequire(node)) return make.symbol('require');
  const imports = target.type === 'import' || isRequire(target);
  if (specifier !== undefined && (imports || loadsBuiltin(target, specifier))) return importOf(specifier, builder);

  const callee = imports && target.type !== 'identifier' ? make.symbol('require') : lowerExpr(target, builder);
  noteLastMatch(callee, args, builder);
  const named = target.type === 'member_expression' ? target.child('property') : undefined;
  const at = builder.at(named ?? (target.children.length === 0 ? target : (list ?? node)));
  if (node.type === 'new_expression') return { kind: 'call', callee, args, at, mode: 'new' };
  return { kind: 'call', callee, args, at };
}

/** A tag gets the fixed texts as a list, then each value. That is how `sql` tags bind parameters. */
function tagArguments(node: SyntaxNode, builder: Builder): Argument[] {
  const texts = [''];
  for (const child of node.children) {
    if (child.type === 'template_substitution') texts.push('');
    else texts.push(texts.pop() + child.text);
  }
  const values = node.filter('template_substitution').map((child) => lowerExpr(child.children[0], builder));
  return make.positional([make.list(texts.map(make.constant)), ...values]);
}

function lowerEntry(node: SyntaxNode, builder: Builder): { key?: Expr; value: Expr } {
  if (node.type === 'shorthand_property_identifier') {
    return { key: make.constant(node.text), value: builder.name(node.text) };
  }
  if (node.type !== 'pair' && node.type !== 'method_definition') {
    return { value: lowerExpr(node.children[0], builder) };
  }
  const key = lowerKey(node.child('key') ?? node.child('name'), builder);
  const name = constantText(key) ?? '';
  // What a prototype holds may be found under any key.
  if (name === '__proto__') return { key: EITHER, value: make.unknown([lowerExpr(node.child('value'), builder)]) };
  if (node.type === 'pair') return { key, value: lowerNamed(node.child('value'), name, builder) };
  const accessor = node.has('get') ? GETTER : node.has('set') ? SETTER : '';
  const value: Expr = { kind: 'function', index: lowerFunction(node, builder, { name }) };
  return { key: accessor && name ? make.constant(accessor + name) : key, value };
}

function lowerUnary(node: SyntaxNode, builder: Builder): Expr {
  const value = lowerExpr(node.child('argument'), builder);
  const at = builder.at(node);
  switch (node.tokens[0]) {
    case '!':
      return make.not(value);
    case 'typeof':
      return make.call(make.symbol('typeof'), [value], at);
    case 'delete':
      return make.removal(value, at, 'unset');
    case 'void':
      return { kind: 'block', body: [{ kind: 'evaluate', value, at }], value: make.NULL };
    case '+':
      return make.builtin('to_number', [value], at);
    default:
      return make.binary(node.tokens[0] === '-' ? '-' : 'other', make.constant(0), value);
  }
}

function lowerAssignment(node: SyntaxNode, builder: Builder): Expr {
  const left = node.child('left') ?? node;
  if (!left.type.endsWith('_pattern')) {
    const name = (left.child('property') ?? left).text;
    return builder.assign(lowerExpr(left, builder), lowerNamed(node.child('right'), name, builder), builder.at(node));
  }
  return builder.sequence(() => {
    const value = builder.temporary(lowerExpr(node.child('right'), builder), builder.at(node));
    bindPattern(left, value, 'assign', builder);
    return value;
  });
}

/** The expressions inside an element. JSX escapes them all, but for two attributes. */
function lowerJsx(node: SyntaxNode, builder: Builder): Expr[] {
  return node.children.flatMap((child) => {
    const attribute = child.type === 'jsx_attribute' ? child.children[0]?.text : undefined;
    if (attribute === 'dangerouslySetInnerHTML' || attribute === 'srcDoc') {
      const value = lowerExpr(child.children[1], builder);
      const isScript = /^script$/i.test(node.child('name')?.text ?? '');
      return [make.call(make.symbol(`react.${isScript ? 'script' : attribute}`), [value], builder.at(child))];
    }
    return child.type === 'jsx_expression' ? [lowerExpr(child, builder)] : lowerJsx(child, builder);
  });
}
