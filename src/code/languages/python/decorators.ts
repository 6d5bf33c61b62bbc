// What well-known decorators say about the body of the function below them.
import type { Expr } from '../../ir/ir.js';
import { constantText, lastName } from '../../ir/walk.js';
import type { Scope } from './scope.js';

export function effectsOf(decorators: Expr[]): Pick<Scope, 'renders' | 'answersErrors' | 'hasFixedPath'> {
  const paths = decorators
    .filter((decorator) => /^(route|get|post|put|patch|delete)$/.test(lastName(decorator)))
    .map((decorator) => (decorator.kind === 'call' ? constantText(decorator.args[0]?.value) : undefined));
  return {
    renders: decorators.map(templateOf).find(Boolean),
    answersErrors: decorators.some((decorator) => /^(app_)?errorhandler$/.test(lastName(decorator))),
    hasFixedPath: paths.length > 0 && paths.every((path) => path !== undefined && !/[<{]/.test(path)),
  };
}

/** `@template('page.html')` of aiohttp-jinja2 and its kin, and Pyramid's `@view_config(renderer='page.jinja2')`. */
function templateOf(decorator: Expr): string | undefined {
  if (
    decorator.kind !== 'call' ||
    !/^(template|templated|(jinja2_)?view|view_config|render_to)$/.test(lastName(decorator))
  )
    return undefined;
  const name = decorator.args
    .map(({ value }) => constantText(value))
    .find((text) => /\.(html?|jinja2?|j2)$/.test(text ?? ''));
  return name?.replace(/^[\w.]+:/, '');
}

/** `@app.task(bind=True)` passes the task before the caller's arguments. */
export function isBoundTask(decorator: Expr): boolean {
  return (
    decorator.kind === 'call' &&
    lastName(decorator).endsWith('task') &&
    decorator.args.some(({ name }) => name === 'bind')
  );
}
