// Each language is loaded when a project first needs it.
import type { Language } from '../contract/language.js';
import type { LanguageName } from '../names/file-kinds.js';

export const LANGUAGES: Record<LanguageName, () => Promise<{ language: Language }>> = {
  javascript: () => import('./javascript/language.js'),
  python: () => import('./python/language.js'),
  java: () => import('./java/language.js'),
  csharp: () => import('./csharp/language.js'),
  go: () => import('./go/language.js'),
  php: () => import('./php/language.js'),
  ruby: () => import('./ruby/language.js'),
  rust: () => import('./rust/language.js'),
};
