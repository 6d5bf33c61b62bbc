import type { Expr, Field } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';
import { findAnnotation } from './annotations.js';
import { defineAdvice } from './aspects.js';
import { lowerArguments, lowerExpr } from './expressions.js';
import { hasModifier, lowerAnnotations, lowerLambda, lowerParameters } from './functions.js';
import { addConstructor, addEnumMembers, addLombokMembers, type ClassInProgress, storeFields } from './generated.js';
import { addMapperMembers } from './mybatis.js';
import { lowerStatement, lowerStatements } from './statements.js';
import { lowerType, lowerTypeName, payloadName } from './types.js';
import type { Unit } from './unit.js';

const DECLARATIONS = /^(class|interface|enum|record|annotation_type)_declaration$/;
/** An anonymous class of such a type, with one method, is a lambda in older syntax. */
const CALLBACK_TYPE =
  /^(Runnable|Callable|TimerTask|Comparator|Privileged\w*Action|\w*(Function|Consumer|Supplier|Predicate|Operator|Callback|CallbackHandler|RowMapper|StatementCreator|StatementSetter|Extractor))$/;
const COLLECTION = /^(java\.util\.)?(\w*(List|Map|Set|Deque)|Vector|Properties|JSONObject)\b/;

export function isTypeDeclaration(node: SyntaxNode): boolean {
  return DECLARATIONS.test(node.type);
}

export function lowerTypeDeclaration(node: SyntaxNode, unit: Unit): Expr {
  const { builder } = unit;
  const parents = [
    node.child('superclass'),
    (node.child('interfaces') ?? node.find('extends_interfaces'))?.children[0],
  ];
  const header = {
    name: node.child('name')?.text ?? '',
    at: builder.at(node.child('name') ?? node),
    bases: parents.flatMap((list) => list?.children ?? []).map((type) => lowerTypeName(type, unit)),
    annotations: lowerAnnotations(node, unit),
    enumeration: node.has('enum') || undefined,
    abstract: node.has('interface') || hasModifier(node, 'abstract') || undefined,
  };
  const index = builder.class(header, (made, owner) => {
    const target: ClassInProgress = { made, owner, node, required: [] };
    const components = (node.child('parameters')?.children ?? []).map((part) => fieldOf(part, part, unit));
    made.fields.push(...components);
    lowerMembers(node.child('body'), target, unit);
    if (node.has('record')) addConstructor(target, components, builder);
    if (node.has('enum')) {
      const constants = node.child('body')?.filter('enum_constant') ?? [];
      addEnumMembers(
        target,
        constants.map((constant) => constant.child('name')?.text ?? ''),
        builder,
      );
    }
    if (findAnnotation(header, 'Aspect')) defineAdvice(made, builder);
    if (node.has('interface')) addMapperMembers(target, builder);
    if (builder.file.imports.some((name) => name.startsWith('lombok'))) addLombokMembers(target, builder);
  });
  return { kind: 'class', index };
}

export function lowerCreation(node: SyntaxNode, unit: Unit): Expr {
  const typeNode = node.child('type') ?? node;
  const outer = node.has('.') ? node.children[0] : undefined;
  const type = outer
    ? make.member(lowerExpr(outer, unit), typeNode.text, unit.builder.at(typeNode))
    : lowerTypeName(node.child('type'), unit);
  const args = lowerArguments(node.child('arguments'), unit);
  const at = unit.builder.at(typeNode);
  const body = node.find('class_body');
  const [only, ...others] = body?.children ?? [];
  const plain: Expr = { kind: 'call', callee: type, args, at, mode: 'new' };
  if (!only) return plain;
  if (only.type === 'block' && others.length === 0 && COLLECTION.test(typeNode.text))
    return withInitialiser(plain, only, unit);
  const isCallback =
    others.length === 0 && args.length === 0 && CALLBACK_TYPE.test(payloadName(typeNode.children[0] ?? typeNode));
  if (isCallback && only.type === 'method_declaration') return lowerLambda(only, unit);
  return { kind: 'call', callee: anonymousClass(node, type, unit), args, at, mode: 'new' };
}

/** `new ArrayList<>() {{ add(x); }}` makes a collection and fills it. */
function withInitialiser(creation: Expr, block: SyntaxNode, unit: Unit): Expr {
  return unit.builder.sequence(() => {
    const object = unit.builder.temporary(creation, unit.builder.at(block));
    lowerStatement(block, { ...unit, initialised: object });
    return object;
  });
}

function anonymousClass(node: SyntaxNode, base: Expr, unit: Unit): Expr {
  const index = unit.builder.class({ name: '', at: unit.builder.at(node), bases: [base] }, (made, owner) =>
    lowerMembers(node.find('class_body'), { made, owner, node, required: [] }, unit),
  );
  return { kind: 'class', index };
}

function lowerMembers(body: SyntaxNode | undefined, target: ClassInProgress, unit: Unit): void {
  const { builder } = unit;
  const { made, owner } = target;
  const members = (body?.children ?? []).flatMap((member) =>
    member.type === 'enum_body_declarations' || member.type === 'ERROR' ? member.children : member,
  );
  const initialisers = members.filter((member) => member.type === 'block');
  const staticText = members.flatMap((member) => (member.type === 'static_initializer' ? member.text : [])).join('');
  const usedInStaticBlocks = new Set(staticText.match(/(?<![\w$])[\w$]+(?=\.)/g));
  for (const member of members) {
    switch (member.type) {
      case 'method_declaration':
      case 'constructor_declaration':
      case 'compact_constructor_declaration':
        made.methods.push(lowerMethod(member, target, initialisers, unit));
        break;
      case 'field_declaration':
      case 'constant_declaration':
        for (const declarator of member.all('declarator')) {
          const field = fieldOf(member, declarator, unit);
          // What a static block fills in has contents that its initial value does not show.
          if (field.value && usedInStaticBlocks.has(field.name))
            field.value = make.builtin('shuffle', [field.value], field.at);
          made.fields.push(field);
          if (hasModifier(member, 'final') && !field.value && !field.static) target.required.push(field);
        }
        break;
      case 'enum_constant':
        made.fields.push(enumConstant(member, owner, unit));
        break;
      case 'static_initializer': {
        const run = (): void => lowerStatement(member.children[0], unit);
        made.methods.push(builder.function(member, { name: '', owner, static: true }, run));
        break;
      }
      default:
        if (isTypeDeclaration(member)) {
          const name = member.child('name')?.text ?? '';
          // An inner class is a field of each instance, which gives its methods that instance.
          const isInner = member.has('class') && !hasModifier(member, 'static') && !target.node.has('interface');
          const value = lowerTypeDeclaration(member, unit);
          made.fields.push({ name, value, static: !isInner || undefined, at: builder.at(member) });
        }
    }
  }
  if (initialisers[0] && !members.some((member) => member.type === 'constructor_declaration')) {
    const header = { name: made.name, owner, role: 'constructor' as const };
    made.methods.push(builder.function(initialisers[0], header, () => lowerStatements(initialisers, unit)));
  }
}

function fieldOf(declaration: SyntaxNode, declarator: SyntaxNode, unit: Unit): Field {
  const field: Field = {
    name: declarator.child('name')?.text ?? '',
    type: declarator.child('dimensions') ? undefined : lowerType(declaration.child('type'), unit),
    value: declarator.child('value') && lowerExpr(declarator.child('value'), unit),
    static: declaration.type === 'constant_declaration' || hasModifier(declaration, 'static') || undefined,
    final: declaration.type === 'constant_declaration' || hasModifier(declaration, 'final') || undefined,
    annotations: lowerAnnotations(declaration, unit),
    at: unit.builder.at(declarator),
  };
  if (findAnnotation(field, 'Value', 'ConfigProperty')) {
    field.value = make.call(make.symbol('java.lang.System.getProperty'), [], field.at);
  } else if (findAnnotation(field, 'QueryParam', 'PathParam', 'HeaderParam', 'FormParam', 'CookieParam')) {
    field.value = make.call(make.symbol('javax.servlet.ServletRequest.getParameter'), [], field.at);
  }
  return field;
}

function enumConstant(node: SyntaxNode, owner: number, unit: Unit): Field {
  const own: Expr = { kind: 'class', index: owner };
  const callee = node.child('body') ? anonymousClass(node, own, unit) : own;
  const at = unit.builder.at(node);
  const value: Expr = { kind: 'call', callee, args: lowerArguments(node.child('arguments'), unit), at, mode: 'new' };
  return { name: node.child('name')?.text ?? '', value, static: true, at };
}

function lowerMethod(node: SyntaxNode, target: ClassInProgress, initialisers: SyntaxNode[], unit: Unit): number {
  const { builder } = unit;
  const body = node.child('body');
  const isConstructor = node.type !== 'method_declaration';
  const isCompact = node.type === 'compact_constructor_declaration';
  const annotations = lowerAnnotations(node, unit);
  const name = node.child('name') ?? node;
  const returned = node.child('type');
  // Frameworks treat a `ResponseEntity<String>` as they treat a `String`.
  const wrapsText = annotations && returned?.type === 'generic_type' && payloadName(returned) === 'String';
  const header = {
    name: name.text,
    owner: target.owner,
    annotations,
    returnType: wrapsText ? make.symbol('CharSequence') : lowerType(returned, unit),
    role: isConstructor ? ('constructor' as const) : undefined,
    static: hasModifier(node, 'static') || undefined,
    abstract: body ? undefined : (true as const),
    exported: hasModifier(node, 'public') || undefined,
  };
  return builder.function(node, header, () => {
    lowerParameters((isCompact ? target.node : node).child('parameters'), unit);
    if (isConstructor) lowerStatements(initialisers, unit);
    lowerStatements(body?.children ?? [], unit);
    if (isCompact)
      storeFields(
        target.made.fields.filter((field) => !field.static),
        builder,
      );
  });
}
