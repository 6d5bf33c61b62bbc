// Paths and types. An item's global name is its crate's folder and its modules, such as `api/crate.routes.users.list`.

import type { ImportTarget, ProjectFiles } from '../../contract/language.js';
import type { Builder } from '../../ir/builder.js';
import type { Expr } from '../../ir/ir.js';
import { member, symbol } from '../../ir/make.js';
import type { SyntaxNode } from '../../syntax/node.js';
import type { Names } from './names.js';

/** Where in a Rust file the lowering is. */
export interface Context {
  builder: Builder;
  /** The global name of the enclosing module. */
  module: string;
  names: Names;
  /** Rocket's route attributes look like Actix's. */
  usesRocket: boolean;
  /** The `break` whose value is being lowered. */
  leavingBy?: SyntaxNode;
}

export const THIS_FILE = '#file';
/** Types that the analysis looks through: pointers, locks, optional values and extractors. */
const WRAPPERS =
  /^(Option|Result|Box|Rc|Arc|Cow|Pin|Mutex|RwLock|RefCell|Lazy|LazyLock|Json|Query|Form|Path|State|Data|Extension|ReqData|MultipartForm|Valid)$/;

function crateIn(folder: string): string {
  return `${folder.replaceAll('.', '_')}crate`;
}

function isOwn(first: string | undefined): boolean {
  return first === 'crate' || first?.endsWith('/crate') === true;
}

export function moduleOfFile(path: string): string {
  const start = `/${path}`.lastIndexOf('/src/');
  const inner = path
    .slice(start < 0 ? 0 : start + 'src/'.length)
    .replace(/\.rs$/i, '')
    .split('/');
  if (inner.at(-1) === 'mod' || (inner.length === 1 && /^(main|lib)$/.test(inner[0] ?? ''))) inner.pop();
  return [crateIn(path.slice(0, Math.max(start, 0))), ...inner].join('.');
}

const packagesByProject = new WeakMap<ProjectFiles, Map<string, string>>();

/** A path that starts with the name of one of the project's own packages leads into that package. */
export function resolveImport(specifier: string, from: string, project: ProjectFiles): ImportTarget {
  if (specifier === THIS_FILE) return { file: from };
  let packages = packagesByProject.get(project);
  if (!packages) {
    packages = new Map();
    for (const path of project.endingIn('Cargo.toml')) {
      for (const [, name = ''] of (project.read(path) ?? '').matchAll(
        /^\[(?:package|lib)\][^[]*?^name *= *"([\w-]+)"/gm,
      ))
        packages.set(name.replaceAll('-', '_'), crateIn(path.slice(0, -'Cargo.toml'.length)));
    }
    packagesByProject.set(project, packages);
  }
  const [first = '', ...rest] = specifier.split('.');
  return { symbol: [packages.get(first) ?? first, ...rest].join('.') };
}

/** The names in a path, without its type arguments. */
export function segmentsOf(node: SyntaxNode | undefined): string[] {
  if (!node) return [];
  switch (node.type) {
    case 'scoped_identifier':
    case 'scoped_type_identifier':
      return [...segmentsOf(node.child('path')), ...segmentsOf(node.child('name'))];
    case 'generic_type':
    case 'generic_type_with_turbofish':
    case 'generic_function':
    case 'bracketed_type':
    case 'qualified_type':
      return segmentsOf(node.children[0]);
    default:
      return [node.text];
  }
}

/** The same path, starting from a crate. A first name that nothing in reach declares is left as it is. */
export function absolute({ module, names }: Context, segments: readonly string[]): string[] {
  const own = module.split('.');
  const [first = '', ...rest] = segments;
  if (first === 'crate') return [own[0] ?? first, ...rest];
  if (first === 'self') return [...own, ...rest];
  if (first !== 'super') return [...(names.get(first) ?? [first]), ...rest];
  const climbs = segments.lastIndexOf('super') + 1;
  return [...own.slice(0, Math.max(1, own.length - climbs)), ...segments.slice(climbs)];
}

export function isProjectPath(context: Context, segments: readonly string[]): boolean {
  return isOwn(absolute(context, segments)[0]);
}

export function lowerPath(context: Context, segments: readonly string[], node: SyntaxNode): Expr {
  const path = absolute(context, segments);
  const [first = ''] = path;
  // Up to its first type the path names a module's item. The rest are that type's members.
  const type = path.findIndex((segment, depth) => /^[A-Z]/.test(segment) && !(depth === 0 && isOwn(segment)));
  const head = type < 0 ? path : path.slice(0, type + 1);
  const isBare = head.length === 1 && !isOwn(first);
  const start: Expr = isBare
    ? { kind: 'name', name: first }
    : isOwn(first)
      ? symbol(head.join('.'))
      : { kind: 'import', specifier: head.join('.') };
  return path.slice(head.length).reduce((object: Expr, name) => member(object, name, context.builder.at(node)), start);
}

/** The type inside any references and wrappers. */
export function innerType(node: SyntaxNode | undefined): SyntaxNode | undefined {
  if (node?.type === 'reference_type' || node?.type === 'pointer_type') return innerType(node.child('type'));
  if (node?.type === 'dynamic_type' || node?.type === 'abstract_type') return innerType(node.child('trait'));
  if (node?.type !== 'generic_type' || !WRAPPERS.test(segmentsOf(node).at(-1) ?? '')) return node;
  return innerType(node.child('type_arguments')?.children.find(({ type }) => type !== 'lifetime'));
}

export function lowerType(context: Context, written: SyntaxNode | undefined): Expr | undefined {
  const node = innerType(written);
  if (!node || !/^(primitive_type|generic_type|(scoped_)?type_identifier)$/.test(node.type)) return undefined;
  const segments = segmentsOf(node);
  if (node.type === 'primitive_type') return symbol(node.text);
  return /^(String|Vec|HashMap|BTreeMap|HashSet)$/.test(segments.at(-1) ?? '')
    ? undefined
    : lowerPath(context, segments, node);
}
