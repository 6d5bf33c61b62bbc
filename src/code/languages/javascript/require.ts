// The other names of `require`, by which templates and ES modules get to it.
import { isBuiltin } from 'node:module';
import type { SyntaxNode } from '../../syntax/node.js';

const OF_MODULE =
  /^(?:(?:global|globalThis)\.)?(?:(?:process\.mainModule\.|require\.main\.|module\.(?:parent\.)?)?require|process\.getBuiltinModule)$/;
const LOADING_METHOD = /^(?:require|getBuiltinModule|_load)$/;
const LONGEST_NAME = 200;

/** Whether the expression gives the function `require`. */
export function isRequire(node: SyntaxNode): boolean {
  if (node.type === 'call_expression') {
    const callee = node.child('function');
    return (callee?.child('property') ?? callee)?.text === 'createRequire';
  }
  return node.text.length <= LONGEST_NAME && OF_MODULE.test(node.text.replace(/[\s?!]/g, ''));
}

/** However the code came by a module object, such a method that is given `child_process` loads it. */
export function loadsBuiltin(callee: SyntaxNode, specifier: string): boolean {
  return LOADING_METHOD.test(callee.child('property')?.text ?? '') && isBuiltin(specifier);
}
