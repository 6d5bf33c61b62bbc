import type { FoundEntry } from '../../wiring/start-up.js';
import { withItsCondition } from '../conditional-layers.js';
import type { Plan } from '../judge.js';
import type { World } from '../world.js';
import { aspnetScheme } from './aspnet.js';
import { djangoScheme } from './django.js';
import { elysiaScheme } from './elysia.js';
import { fastapiScheme } from './fastapi.js';
import { flaskScheme } from './flask.js';
import { laravelScheme } from './laravel.js';
import { nestScheme } from './nest.js';
import { nextScheme } from './next.js';
import { symfonyScheme, wordpressScheme } from './php.js';
import { railsScheme } from './rails.js';
import { routeOf, type Scheme } from './route.js';
import { routerScheme } from './routers.js';
import { javaScheme } from './spring.js';

const BY_FRAMEWORK: Record<string, Scheme> = {
  django: djangoScheme,
  elysia: elysiaScheme,
  fastapi: fastapiScheme,
  starlette: fastapiScheme,
  nestjs: nestScheme,
  nextjs: nextScheme,
  rails: railsScheme,
  laravel: laravelScheme,
  wordpress: wordpressScheme,
  symfony: symfonyScheme,
};
const BY_LANGUAGE: Record<string, Scheme> = { java: javaScheme, csharp: aspnetScheme, python: flaskScheme };

/** What stands before the route's handler, in order. */
export function planOf(world: World, entry: FoundEntry): Plan {
  const { framework } = entry.point;
  const scheme = Object.hasOwn(BY_FRAMEWORK, framework)
    ? BY_FRAMEWORK[framework]
    : BY_LANGUAGE[world.home.languageName];
  const route = routeOf(world, entry);
  const plan = (scheme ?? routerScheme)(route);
  return { ...plan, layers: plan.layers.map((layer) => withItsCondition(route, layer)) };
}
