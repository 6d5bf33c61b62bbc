import { lastName } from '../../ir/walk.js';
import type { WiredLanguage } from '../../wiring/framework.js';
import { lambda } from '../../wiring/lambda.js';
import { aiohttp } from './frameworks/aiohttp.js';
import { connexion } from './frameworks/connexion.js';
import { decoratedMethods } from './frameworks/decorated-methods.js';
import { django } from './frameworks/django.js';
import { escaping } from './frameworks/escaping.js';
import { fastapi } from './frameworks/fastapi.js';
import { flask } from './frameworks/flask.js';
import { gradio } from './frameworks/gradio.js';
import { graphql } from './frameworks/graphql.js';
import { loaders } from './frameworks/loaders.js';
import { servers } from './frameworks/servers.js';
import { falcon, pyramid, sanic } from './frameworks/small-frameworks.js';
import { tools } from './frameworks/tools.js';
import { tornado } from './frameworks/tornado.js';
import { resolveImport } from './imports.js';
import { lowerModule } from './modules.js';
import { notebookCode } from './notebook.js';

/** Calls that make an application or add to one. */
const REGISTERS =
  /^(Flask|Quart|FastAPI|APIRouter|Starlette|Application|Bottle|Sanic|Configurator|FastMCP|Blocks|(Chat)?Interface|click|quickstart|register_blueprint|include_router|basic_consume|set_autoescape|serve|add_(url_rule|resource|namespace|(api_)?routes?|subapp|view(_no_menu)?|sink|api|handlers|job|tool|get|post))$/;
const REGISTERS_AS_DECORATOR = /^(route|get|post|put|patch|delete|websocket|on|tool|call_tool|task|command)$/;

export const language: WiredLanguage = {
  rules: new URL('./rules/', import.meta.url),
  semantics: {
    namesAnyArgument: true,
    runsModules: true,
    orderedMaps: true,
    mapItems: 'keys',
    negativeIndexes: true,
    repetition: true,
    valueFirst: true,
    lazyIterations: true,
    hooks: {
      text: '__str__',
      iterate: '__iter__',
      getItem: '__getitem__',
      setItem: '__setitem__',
      getMissing: '__getattr__',
      setMissing: '__setattr__',
      exit: '__exit__',
      constructed: '__post_init__',
      operators: { '+': '__add__', '-': '__sub__', '*': '__mul__', '/': '__truediv__', '%': '__mod__' },
    },
  },
  lower: lowerModule,
  translate: (_path, text) => notebookCode(text),
  resolveImport,
  mayRegister: ({ callee, mode }, { imports }) =>
    // An application of Tornado gives its routes to its parent.
    ((callee.kind === 'super' || lastName(callee) === '__init__') &&
      imports.some((name) => name.startsWith('tornado'))) ||
    (mode === 'decorate' ? REGISTERS_AS_DECORATOR : REGISTERS).test(lastName(callee)),
  frameworks: [
    escaping,
    loaders,
    decoratedMethods,
    gradio,
    tools,
    graphql,
    connexion,
    falcon,
    pyramid,
    flask,
    django,
    fastapi,
    aiohttp,
    tornado,
    sanic,
    servers,
    lambda(['.py'], ['input']),
  ],
};
