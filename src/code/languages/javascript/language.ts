import type { Language } from '../language.js';
import { translateMarkup } from '../markup/translate.js';
import { mayRegisterRoute, routers } from './frameworks/routers.js';
import { resolveImport } from './imports.js';
import { lowerModule } from './modules.js';

export const language: Language = {
  rules: new URL('./rules/', import.meta.url),
  semantics: { runsModules: true },
  lower: lowerModule,
  translate: translateMarkup,
  resolveImport,
  mayRegister: mayRegisterRoute,
  frameworks: [routers],
};
