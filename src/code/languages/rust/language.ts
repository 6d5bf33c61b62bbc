import { lastName } from '../../ir/walk.js';
import type { WiredLanguage } from '../../wiring/framework.js';
import { actix } from './frameworks/actix.js';
import { axum } from './frameworks/axum.js';
import { lowerFile } from './items.js';
import { resolveImport } from './paths.js';

export const language: WiredLanguage = {
  rules: new URL('./rules/', import.meta.url),
  semantics: {
    anchors: 'text',
    linearPatterns: true,
    falsy: 'nothing else',
    integerDivision: true,
    valueFirst: true,
    changesText:
      /^((push|insert|insert_str|clear|truncate|extend\w*|clone_from|make_ascii_\w+|retain|replace_range|drain|pop|remove|split_off|set|swap|get_or_insert\w*|write\w*)\/\d+|replace\/1|take\/0)$/,
    mapItems: 'pairs',
    wholeNumbers: /^[iu](32|64|128|size)$/,
  },
  lower: lowerFile,
  resolveImport,
  mayRegister: ({ callee, args }) =>
    args.length > 0 && /^(route|fallback|nest|service|configure|route_attribute)$/.test(lastName(callee)),
  frameworks: [axum, actix],
};
