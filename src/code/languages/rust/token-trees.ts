// The grammar leaves a macro's arguments as bare tokens. This reads the expressions that macros are mostly given
// (paths, fields, calls, indexes and other macros) into the nodes that the grammar would have made.
import { SyntaxNode } from '../../syntax/node.js';

type Token = SyntaxNode | string;

export interface MacroArgument {
  /** For `name = value`. */
  name?: string;
  node: SyntaxNode;
}

function make(type: string, from: SyntaxNode, children: SyntaxNode[]): SyntaxNode {
  const node = new SyntaxNode(type, undefined, from.start, children.at(-1)?.end ?? from.end, from.source);
  node.children = children;
  return node;
}

function inRole(field: string, node: SyntaxNode): SyntaxNode {
  return Object.assign(new SyntaxNode(node.type, field, node.start, node.end, node.source), {
    children: node.children,
    tokens: node.tokens,
  });
}

/** Punctuation and keywords are not nodes, so they are read from the text between the nodes. */
function tokensOf(tree: SyntaxNode): Token[] {
  const tokens: Token[] = [];
  let done = tree.start + 1;
  for (const child of [...tree.children, undefined]) {
    const between = tree.source.slice(done, child?.start ?? tree.end - 1);
    for (const [token] of between.matchAll(/\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|::|\w+|\S/g))
      if (!/^\/[/*]/.test(token)) tokens.push(token);
    if (child) tokens.push(child);
    done = child?.end ?? done;
  }
  return tokens;
}

/** A comma among type arguments, or among a closure's parameters, ends no argument. */
function splitArguments(tokens: readonly Token[]): Token[][] {
  let group: Token[] = [];
  const groups = [group];
  let openAngles = 0;
  let isInParameters = false;
  for (const token of tokens) {
    const previous = group.at(-1);
    if (token === '<' && (openAngles > 0 || previous === '::')) openAngles++;
    else if (token === '>' && openAngles > 0 && previous !== '-') openAngles--;
    else if (token === '|') isInParameters = !isInParameters && (!previous || previous === 'move' || previous === '=');
    if (token === ';' || (token === ',' && openAngles === 0 && !isInParameters)) {
      group = [];
      groups.push(group);
    } else group.push(token);
  }
  return groups;
}

export function readArguments(tree: SyntaxNode): MacroArgument[] {
  return splitArguments(tokensOf(tree))
    .filter((group) => group.length > 0)
    .map((group) => {
      const [first, second, third] = group;
      const isNamed = typeof first === 'object' && second === '=' && third !== '=' && third !== '>';
      return isNamed
        ? { name: first.text, node: readExpression(tree, group.slice(2)) }
        : { node: readExpression(tree, group) };
    });
}

function readExpression(tree: SyntaxNode, given: Token[]): SyntaxNode {
  const isMutable = (token: Token | undefined): token is SyntaxNode =>
    typeof token === 'object' && token.type === 'mutable_specifier';
  const tokens = given.filter((token): boolean => !isMutable(token));
  const [first, second] = given;
  if (first === '&' && isMutable(second))
    return make('reference_expression', second, [second, inRole('value', readExpression(tree, tokens))]);
  // The value of `if test { a } else { b }` comes from its blocks alone.
  const isChoice = tokens[0] === 'if' || tokens[0] === 'match';
  const operands: SyntaxNode[] = [];
  let before = '';
  for (const token of tokens) {
    if (typeof token === 'string') {
      before =
        token === 'await' || token === '?'
          ? ''
          : before === '::' && token === '<'
            ? '::<'
            : before === '::<'
              ? token === '>'
                ? ''
                : before
              : token;
      continue;
    }
    if (before === '::<') continue;
    const previous = operands.at(-1);
    const longer = previous && extend(previous, before, token);
    if (longer) operands[operands.length - 1] = longer;
    else operands.push(token.type === 'token_tree' ? readGroup(token) : token);
    before = '';
  }
  const kept = isChoice ? operands.filter(({ source, start }) => source[start] === '{') : operands;
  return kept.length === 1 && kept[0] ? kept[0] : make('tokens', tree, kept);
}

function readGroup(tree: SyntaxNode): SyntaxNode {
  const items = readArguments(tree).map(({ node }) => node);
  return make(
    items.length === 1 && tree.source[tree.start] !== '[' ? 'parenthesized_expression' : 'tuple_expression',
    tree,
    items,
  );
}

function extend(left: SyntaxNode, between: string, right: SyntaxNode): SyntaxNode | undefined {
  if (between === '.') return make('field_expression', left, [inRole('value', left), inRole('field', right)]);
  if (between === '::') return make('scoped_identifier', left, [inRole('path', left), inRole('name', right)]);
  if (between === 'as') return make('type_cast_expression', left, [inRole('value', left), inRole('type', right)]);
  if (right.type !== 'token_tree') return undefined;
  if (between === '!') return make('macro_invocation', left, [inRole('macro', left), right]);
  const bracket = between === '' ? right.source[right.start] : '';
  if (bracket !== '(' && bracket !== '[') return undefined;
  const items = readArguments(right).map(({ node }) => node);
  if (bracket === '[') return make('index_expression', left, [left, ...items]);
  return make('call_expression', left, [
    inRole('function', left),
    inRole('arguments', make('arguments', right, items)),
  ]);
}
