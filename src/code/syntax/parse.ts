import type { TreeCursor } from 'web-tree-sitter';
import type { Span } from '../../core/secrets/span.js';
import { MAX_SYNTAX_DEPTH } from './limits.js';
import { SyntaxNode } from './node.js';
import { respelt } from './respell.js';
import { type Grammar, withTree } from './runtime.js';

export interface SyntaxFault {
  start: number;
  end: number;
  reason: string;
}

export interface ParsedText {
  /** Absent when the parser gave up. */
  root?: SyntaxNode;
  faults: SyntaxFault[];
  comments: Span[];
}

export async function parseText(grammarName: string, text: string): Promise<ParsedText> {
  const parsed = await parseAs(grammarName, text, text);
  if (grammarName === 'java') parsed.faults.push(...hiddenCode(text, parsed.comments));
  // Ruby's grammar lets a here-document with no end swallow the rest of the file, and reports no fault.
  const isSilent = grammarName === 'ruby';
  if (!parsed.root || (parsed.faults.length === 0 && !isSilent)) return parsed;
  const older = respelt(grammarName, text, parsed.faults);
  const again = older === text ? parsed : await parseAs(grammarName, older, text);
  return again.root && again.faults.length < parsed.faults.length + Number(isSilent) ? again : parsed;
}

/** Java reads `\u000a` as a line break before it looks for comments, so code can follow it inside one. */
function hiddenCode(text: string, comments: readonly Span[]): SyntaxFault[] {
  return comments
    .filter(({ start, end }) =>
      (text[start + 1] === '/' ? /\\u+000[ad]/i : /\\u+002[af]/i).test(text.slice(start, end)),
    )
    .map(({ start, end }) => ({ start, end, reason: 'an escape that may end its comment' }));
}

/** Parses `spelling`, which has the offsets of `text`. */
async function parseAs(grammarName: string, spelling: string, text: string): Promise<ParsedText> {
  const faults: SyntaxFault[] = [];
  const comments: Span[] = [];
  const outcome = await withTree(grammarName, spelling, (tree, grammar) => {
    const cursor = tree.walk();
    try {
      return copyNode(
        { grammar, cursor, text, faults, comments, hasErrors: tree.rootNode.hasError },
        cursor.nodeType,
        0,
      );
    } finally {
      cursor.delete();
    }
  });
  if ('failure' in outcome) return { faults: [{ start: 0, end: text.length, reason: outcome.failure }], comments };
  return { root: outcome.result, faults, comments };
}

interface Copy {
  grammar: Grammar;
  cursor: TreeCursor;
  text: string;
  faults: SyntaxFault[];
  comments: Span[];
  hasErrors: boolean;
}

/** Each use of the cursor crosses into WebAssembly, so an unnamed node costs only its type. */
function copyNode(copy: Copy, type: string, depth: number): SyntaxNode {
  const { grammar, cursor, faults } = copy;
  const field = grammar.fields[cursor.currentFieldId] ?? undefined;
  const node = new SyntaxNode(type, field, cursor.startIndex, cursor.endIndex, copy.text);
  if (type === 'ERROR') faults.push({ start: node.start, end: node.end, reason: 'a syntax error' });
  if (depth >= MAX_SYNTAX_DEPTH) {
    faults.push({ start: node.start, end: node.end, reason: `nesting deeper than ${MAX_SYNTAX_DEPTH} levels` });
    return new SyntaxNode('ERROR', field, node.start, node.end, copy.text);
  }
  if (!cursor.gotoFirstChild()) return node;

  const children: SyntaxNode[] = [];
  const tokens: string[] = [];
  do {
    const id = cursor.nodeTypeId;
    const childType = grammar.types[id] ?? 'ERROR';
    if (copy.hasErrors && cursor.nodeIsMissing) {
      faults.push({ start: cursor.startIndex, end: cursor.endIndex, reason: 'a syntax error' });
    }
    if (grammar.named[id] === false) tokens.push(childType);
    else if (childType.endsWith('comment')) copy.comments.push({ start: cursor.startIndex, end: cursor.endIndex });
    else children.push(copyNode(copy, childType, depth + 1));
  } while (cursor.gotoNextSibling());
  cursor.gotoParent();
  node.children = children;
  node.tokens = tokens;
  return node;
}
