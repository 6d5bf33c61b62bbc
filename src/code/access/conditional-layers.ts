// Start-up follows both sides of a branch, so a guard that only one side attaches looks as if it were always there.
import type { LoadedFile } from '../index/program.js';
import type { Expr, FunctionIR, Statement } from '../ir/ir.js';
import { lineOf } from '../ir/position.js';
import { lastName, walkExpr, walkStatements } from '../ir/walk.js';
import { assumed, type Layer } from './layers.js';
import { type Route, spotOfCall } from './schemes/route.js';
import type { Spot } from './visit/terms.js';
import type { World } from './world.js';

interface Lines {
  file: string;
  first: number;
  last: number;
}

const holds = ({ file, first, last }: Lines, spot: Spot): boolean =>
  spot.file === file && first <= spot.line && spot.line <= last;

/** The same layer, which a lucky caller does not meet if the route may exist without it. */
export function withItsCondition(route: Route, layer: Layer): Layer {
  return isUnderCondition(route, layer.spot) ? assumed(layer, 'is attached only if a condition holds') : layer;
}

export function isUnderCondition(route: Route, spot: Spot): boolean {
  const { world } = route;
  const isApart = (lines: Lines): boolean => !originsOf(route).some((origin) => holds(lines, origin));
  const isInBranch = (place: Spot): boolean =>
    branchesOf(world, place.file).some((lines) => holds(lines, place) && isApart(lines));
  if (isInBranch(spot)) return true;
  const setUp = world.once(world, `set-up at ${spot.file}:${spot.line}`, () => setUpAround(world, spot));
  return setUp !== undefined && setUp.callers.length > 0 && isApart(setUp.lines) && setUp.callers.every(isInBranch);
}

/** The places without which the route is not there: its own, and those that make or mount its routers. */
function originsOf(route: Route): Spot[] {
  const { world, point, placed, closure } = route;
  const ofRouter = (router: object): Spot[] =>
    world.once(router, 'origins ', () =>
      world.calls
        .filter(({ name, args, receiver, result }) =>
          result.shapes[0] === router
            ? receiver?.shapes[0] !== router
            : /use|mount|route|register|handle/i.test(name) && args.some(({ shapes }) => shapes[0] === router),
        )
        .map(spotOfCall),
    );
  const handler = closure ? [spotOfCall({ file: closure.file.path, at: closure.ir.at })] : [];
  return [point, ...handler, ...(placed?.routers ?? []).flatMap(ofRouter)];
}

function branchesOf(world: World, path: string): Lines[] {
  const file = world.file(path);
  if (!file) return [];
  return world.once(file, 'branches', () => {
    return file.ir.functions.flatMap(({ body, at, parent }) => {
      const bodies: Statement[][] = [];
      const end = body.findIndex(returnsEarly);
      if (end >= 0) bodies.push(body.slice(end + 1));
      walkStatements(body, {
        statement(statement) {
          if (statement.kind === 'if') bodies.push(statement.whenTrue, statement.whenFalse);
          if (statement.kind === 'switch') bodies.push(...statement.cases.map((each) => each.body));
        },
      });
      // A function's first line may be the one that attaches it.
      const first = parent === undefined ? 1 : lineOf(at) + 1;
      return bodies
        .map((each) => linesOf(file, each))
        .map((lines) => ({ ...lines, first: Math.max(lines.first, first) }));
    });
  });
}

/** A return because of an error ends start-up as well. */
function returnsEarly(statement: Statement): boolean {
  if (statement.kind !== 'if' || statement.whenTrue.at(-1)?.kind !== 'return') return false;
  let isError = false;
  walkExpr(statement.test, {
    expr(expr) {
      isError ||= /err/i.test(lastName(expr));
    },
  });
  return !isError;
}

function linesOf(file: LoadedFile, body: readonly Statement[]): Lines {
  const lines = { file: file.path, first: Number.POSITIVE_INFINITY, last: 0 };
  const add = (line = 0): void => {
    if (line > 0) Object.assign(lines, { first: Math.min(lines.first, line), last: Math.max(lines.last, line) });
  };
  walkStatements(body, {
    statement: ({ at }) => add(lineOf(at)),
    expr(expr) {
      if (expr.kind === 'call') add(lineOf(expr.at));
      if (expr.kind === 'function') add(file.ir.functions[expr.index]?.endLine);
    },
  });
  return lines;
}

/** The named function in which start-up attaches a guard, and the places that call it. */
function setUpAround(world: World, spot: Spot): { lines: Lines; callers: Spot[] } | undefined {
  const attaching = world.once(
    world,
    'attaching',
    () => new Set(world.calls.flatMap(({ file, at, decorated }) => (decorated ? [] : `${file}:${lineOf(at)}`))),
  );
  if (!attaching.has(`${spot.file}:${spot.line}`)) return undefined;
  const spanOf = ({ at, endLine }: FunctionIR): Lines => ({ file: spot.file, first: lineOf(at), last: endLine });
  const around = world.file(spot.file)?.ir.functions.findLast((ir) => ir.name !== '' && holds(spanOf(ir), spot));
  return around && { lines: spanOf(around), callers: callersOf(world, around.name) };
}

function callersOf(world: World, name: string): Spot[] {
  return world.once(world, `callers of ${name}`, () =>
    world.files.flatMap((file) => {
      const spots: Spot[] = [];
      const note = (expr: Expr): void => {
        if (expr.kind === 'call' && lastName(expr) === name) spots.push(spotOfCall({ file: file.path, at: expr.at }));
      };
      for (const [index, { callees }] of file.facts.functions.entries())
        if (callees?.includes(name)) walkStatements(file.ir.functions[index]?.body ?? [], { expr: note });
      return spots;
    }),
  );
}
