import type { WiredLanguage } from '../../wiring/framework.js';
import { lambda } from '../../wiring/lambda.js';
import { linesThatEscape } from '../markup/escapes-to-host.js';
import { translateMarkup } from '../markup/translate.js';
import { describedRoutes } from './frameworks/described-routes.js';
import { escaping } from './frameworks/escaping.js';
import { fileRoutes } from './frameworks/file-routes.js';
import { loaders } from './frameworks/loaders.js';
import { nestEntries } from './frameworks/nest.js';
import { nestPaths } from './frameworks/nest-paths.js';
import { nodeHttp } from './frameworks/node-http.js';
import { mayRegisterRoute, routers } from './frameworks/routers.js';
import { mayRegisterService, services } from './frameworks/services.js';
import { trpc } from './frameworks/trpc.js';
import { resolveImport } from './imports.js';
import { lowerModule } from './modules.js';

export const language: WiredLanguage = {
  rules: new URL('./rules/', import.meta.url),
  semantics: {
    anchors: 'text',
    prototypes: true,
    replacementEscape: '$',
    orderedMaps: true,
    mapItems: 'pairs',
    twoNulls: true,
    hooks: { text: 'toString', iterate: '@@iterator' },
    callbacksGet: 'key and container',
    runsModules: true,
  },
  lower: lowerModule,
  translate: translateMarkup,
  untranslated: linesThatEscape,
  resolveImport,
  declaredEntries: nestEntries,
  mayRegister: (call, file, holder) => mayRegisterRoute(call, file, holder) || mayRegisterService(call),
  frameworks: [
    describedRoutes,
    routers,
    nodeHttp,
    services,
    trpc,
    loaders,
    nestPaths,
    fileRoutes,
    lambda(['.js', '.ts', '.mjs', '.cjs'], ['input']),
    escaping,
  ],
};
