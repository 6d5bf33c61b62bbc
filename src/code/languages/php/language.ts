import type { CallExpr } from '../../ir/ir.js';
import { constantText, dottedName } from '../../ir/walk.js';
import type { WiredLanguage } from '../../wiring/framework.js';
import { translateBlade } from './blade.js';
import { lowerFile } from './declarations.js';
import { callableIn } from './frameworks/callables.js';
import { frontController } from './frameworks/front-controller.js';
import { laravel } from './frameworks/laravel.js';
import { includingScripts, scriptEntries } from './frameworks/scripts.js';
import { symfony, symfonyEntries } from './frameworks/symfony.js';
import { toolEntries } from './frameworks/tools.js';
import { WORDPRESS_REGISTRARS, wordpress } from './frameworks/wordpress.js';
import { resolveImport } from './imports.js';

function mayRegister({ callee, args }: CallExpr): boolean {
  if (callee.kind === 'symbol' || callee.kind === 'name') return WORDPRESS_REGISTRARS.includes(callee.name);
  if (callee.kind === 'member' && callee.name === 'add') return constantText(args[1]?.value)?.startsWith('/') === true;
  if (
    callee.kind !== 'member' ||
    !/^(get|post|put|patch|delete|options|any|match|map|fallback|view|group|(api)?(resources?|singleton))$/.test(
      callee.name,
    )
  ) {
    return false;
  }
  const hasPath = args.length > 1 && constantText(args[0]?.value)?.startsWith('/') === true;
  const hasHandler = args.length === 2 && args[1]?.value.kind === 'function' && /^(post|patch|any)$/.test(callee.name);
  return hasPath || hasHandler || /(^\$?|\.)router?\./.test(dottedName(callee));
}

export const language: WiredLanguage = {
  rules: new URL('./rules/', import.meta.url),
  semantics: {
    namesAnyArgument: true,
    changesVariables: 'arguments',
    caseInsensitive: true,
    closedFunctions: true,
    wholeClasses: true,
    orderedMaps: true,
    valueFirst: true,
    looseEquality: true,
    valueArrays: true,
    references: true,
    wholeNumbers: /^int$/,
    hooks: {
      text: '__tostring',
      iterate: 'getiterator',
      getItem: 'offsetget',
      setItem: 'offsetset',
      getMissing: '__get',
      setMissing: '__set',
      callMissing: '__call',
    },
  },
  lower: lowerFile,
  resolveImport,
  translate: (_path, text) => translateBlade(text),
  declaredEntries: (file) => [...symfonyEntries(file), ...toolEntries(file), ...scriptEntries(file)],
  mayRegister,
  isTest: (path) => /(^|\/)tests?\/.*Test\.php$/i.test(path),
  frameworks: [laravel, symfony, wordpress, frontController, includingScripts],
  handlerIn: callableIn,
};
