import type { WiredLanguage } from '../../wiring/framework.js';
import { classic, withoutDirectives } from './frameworks/classic.js';
import { controllers } from './frameworks/controllers.js';
import { declaredEntries, hubs } from './frameworks/declared.js';
import { mayRegister, minimalApis } from './frameworks/minimal.js';
import { razorPages } from './frameworks/pages.js';
import { lowerProgram } from './program.js';
import { codeLinesOfView, translateView } from './razor.js';

export const language: WiredLanguage = {
  rules: new URL('./rules/', import.meta.url),
  semantics: {
    namesAnyArgument: true,
    implicitThis: true,
    declaredTypes: true,
    extensionMethods: true,
    integerDivision: true,
    characters: true,
    lazyIterations: true,
    mapItems: 'pairs',
    wholeNumbers: /^Int64$/,
    hooks: { text: 'ToString', iterate: 'GetEnumerator', getItem: 'get_Item', setItem: 'set_Item' },
    falsy: 'nothing else',
  },
  lower: lowerProgram,
  translate: (path, text) => (/\.cshtml$/i.test(path) ? translateView(path, text) : withoutDirectives(text)),
  untranslated: (path, text) => (/\.cshtml$/i.test(path) ? codeLinesOfView(text) : []),
  declaredEntries,
  mayRegister,
  frameworks: [controllers, minimalApis, razorPages, classic, hubs],
};
