import { lastName } from '../../ir/walk.js';
import type { Language } from '../language.js';
import { actix } from './frameworks/actix.js';
import { axum } from './frameworks/axum.js';
import { lowerFile } from './items.js';
import { resolveImport } from './paths.js';

export const language: Language = {
  rules: new URL('./rules/', import.meta.url),
  semantics: {
    anchors: 'text',
    linearPatterns: true,
    falsy: 'nothing else',
    integerDivision: true,
    valueFirst: true,
    mapItems: 'pairs',
    wholeNumbers: /^[iu](32|64|128|size)$/,
  },
  lower: lowerFile,
  resolveImport,
  mayRegister: ({ callee, args }) =>
    args.length > 0 && /^(route|fallback|nest|service|configure|route_attribute)$/.test(lastName(callee)),
  frameworks: [axum, actix],
};
