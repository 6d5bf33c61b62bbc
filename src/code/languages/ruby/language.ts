import type { WiredLanguage } from '../../wiring/framework.js';
import { lowerProgram } from './classes.js';
import { translateErb, unescapedErb } from './erb.js';
import { declaredEntries } from './frameworks/declared.js';
import { mounts } from './frameworks/mounts.js';
import { isRoutingCall, railsRoutes } from './frameworks/rails-routes.js';

export const language: WiredLanguage = {
  rules: new URL('./rules/', import.meta.url),
  semantics: {
    anchors: 'line',
    falsy: 'nothing else',
    integerDivision: true,
    changesVariables: 'texts',
    callbacksGet: 'pairs',
    uniformAccess: true,
    keywordsAsMap: true,
    separateStatics: true,
    openClasses: true,
    orderedMaps: true,
    mapItems: 'pairs',
    negativeIndexes: true,
    repetition: true,
    symbols: true,
    replacementEscape: '\\',
    changesText: /^(\w+!|concat|prepend|replace|insert|clear|setbyte)\//,
    hooks: {
      text: 'to_s',
      callMissing: 'method_missing',
      getItem: '[]',
      setItem: '[]=',
      operators: { '+': '+', '-': '-', '*': '*', '/': '/', '%': '%' },
    },
  },
  lower: lowerProgram,
  translate: translateErb,
  declaredEntries,
  mayRegister: isRoutingCall,
  frameworks: [railsRoutes, mounts, unescapedErb],
};
