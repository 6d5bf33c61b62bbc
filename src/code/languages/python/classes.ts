import type { ClassIR, Expr } from '../../ir/ir.js';
import { lastName } from '../../ir/walk.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { lowerExpr } from './expressions.js';
import { type Decorator, lowerDecorators, lowerFunction } from './functions.js';
import { lowerImport } from './modules.js';
import type { Scope } from './scope.js';
import { annotationOf, lowerType } from './types.js';

const RECORD_DECORATORS = /^(dataclass|define|frozen|attrs|s|type|input)$/;
const UNCHECKED_RECORDS = /^(NamedTuple|TypedDict)$/;

interface Draft {
  made: ClassIR;
  owner: number;
  /** Its hints are checked, as those of a Pydantic model are. */
  validates: boolean;
  scope: Scope & Required<Pick<Scope, 'classBody'>>;
}

export function lowerClass(node: SyntaxNode, decorators: Decorator[], around: Scope): Expr {
  const { builder } = around;
  const name = node.child('name')?.text ?? '';
  const parents = (node.child('superclasses')?.children ?? []).filter((parent) => parent.type !== 'keyword_argument');
  const bases = parents
    .map((parent) => lowerExpr(parent.type === 'subscript' ? parent.child('value') : parent, around))
    .filter((base) => !/^(object|Generic)$/.test(lastName(base)));
  const names = bases.map(lastName);
  const header: Omit<ClassIR, 'fields' | 'methods'> = { name, at: builder.at(node), bases };
  if (decorators.length > 0) header.annotations = decorators.map(({ value, at }) => annotationOf(value, at));
  if (names.some((base) => base === 'ABC' || base === 'Protocol')) header.abstract = true;
  if (names.includes('Protocol')) header.structural = true;
  const plainRecord =
    names.some((base) => UNCHECKED_RECORDS.test(base)) ||
    decorators.some(({ value }) => RECORD_DECORATORS.test(lastName(value)));
  const validates = !plainRecord && bases.length > 0;

  const index = builder.class(header, (made, owner) => {
    const scope = { ...around, classBody: { name, members: new Set<string>() } };
    lowerMembers(node.child('body'), { made, owner, validates, scope });
    if (plainRecord || (bases.length > 0 && made.fields.some((field) => !field.static))) made.record = true;
  });
  return { kind: 'class', index };
}

function lowerMembers(body: SyntaxNode | undefined, draft: Draft): void {
  const { made, scope } = draft;
  for (const member of body?.children ?? []) {
    const node = member.child('definition') ?? member;
    const at = scope.builder.at(node);
    if (node.type === 'function_definition') {
      lowerMethod(node, lowerDecorators(member, scope), draft);
    } else if (node.type === 'class_definition') {
      const value = lowerClass(node, lowerDecorators(member, scope), scope);
      made.fields.push({ name: node.child('name')?.text ?? '', value, static: true, at });
      scope.classBody.members.add(node.child('name')?.text ?? '');
    } else if (node.type === 'expression_statement') {
      for (const child of node.children) if (child.type !== 'string') lowerField(child, draft);
    } else if (node.type.startsWith('import_')) {
      lowerImport(node, scope);
    } else if (/^block$|_(statement|clause)$/.test(node.type)) {
      lowerMembers(node, draft);
    }
  }
}

function lowerField(node: SyntaxNode, { made, scope, validates }: Draft): void {
  const at = scope.builder.at(node);
  const left = node.type === 'assignment' ? node.child('left') : undefined;
  if (left?.type !== 'identifier') {
    // Other code in a class body is kept, under no name, so that its sinks are listed.
    made.fields.push({ name: '', value: lowerExpr(node, scope), static: true, at });
    return;
  }
  const hint = node.child('type');
  const type = lowerType(hint, scope, validates);
  // A checked number is a number whatever its default is.
  const isNumber = type?.kind === 'symbol' && type.name === 'int';
  const value = node.child('right') && !isNumber ? lowerExpr(node.child('right'), scope) : undefined;
  const shared = !hint || hint.text.includes('ClassVar');
  made.fields.push({
    name: left.text,
    type,
    value,
    static: shared || undefined,
    at,
  });
  if (value) scope.classBody.members.add(left.text);
}

function lowerMethod(node: SyntaxNode, decorators: Decorator[], { made, owner, scope }: Draft): void {
  const name = node.child('name')?.text ?? '';
  const has = (pattern: RegExp): boolean => decorators.some(({ value }) => pattern.test(lastName(value)));
  if (has(/^(overload|deleter)$/)) return;
  const unbound = has(/^staticmethod$/);
  const onClass = unbound || has(/^classmethod$/);
  const accessor = has(/^setter$/) ? 'setter' : has(/(^|_)property$|^reify$/) ? 'getter' : undefined;
  const index = lowerFunction(node, decorators, scope, {
    owner,
    bound: !unbound,
    role: name === '__init__' ? 'constructor' : accessor,
    static: onClass || undefined,
    explicitThis: !onClass || undefined,
    abstract: has(/^abstractmethod$/) && (node.child('body')?.children.length ?? 0) <= 1 ? true : undefined,
    exported:
      isPublic(made.name) && (isPublic(name) || name === '__init__') && scope.builder.atTopLevel ? true : undefined,
  });
  made.methods.push(index);
}

export function isPublic(name: string): boolean {
  return !name.startsWith('_');
}
