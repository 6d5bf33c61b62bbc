import type { WiredLanguage } from '../../wiring/framework.js';
import { linesThatEscape } from '../markup/escapes-to-host.js';
import { declaredEntries } from './frameworks/declared.js';
import { resourcePaths } from './frameworks/jax-rs.js';
import { functionalRoutes, javalinCrud, mayRegister, vertx } from './frameworks/routers.js';
import { servlets } from './frameworks/servlets.js';
import { contextPaths } from './frameworks/settings.js';
import { springClasses } from './frameworks/spring-classes.js';
import { translatePage } from './jsp.js';
import { lowerMapper } from './mybatis.js';
import { lowerProgram } from './program.js';

export const language: WiredLanguage = {
  rules: new URL('./rules/', import.meta.url),
  semantics: {
    implicitThis: true,
    declaredTypes: true,
    wholeClasses: true,
    integerDivision: true,
    textIdentity: true,
    lazyIterations: true,
    characters: true,
    wholeNumbers: /^(int|long|Integer|Long)$/,
    hooks: { text: 'toString', iterate: 'iterator' },
    falsy: 'nothing else',
  },
  lower: lowerProgram,
  translate: translatePage,
  untranslated: linesThatEscape,
  lowerText: lowerMapper,
  declaredEntries,
  mayRegister,
  frameworks: [functionalRoutes, vertx, javalinCrud, servlets, springClasses, resourcePaths, contextPaths],
};
