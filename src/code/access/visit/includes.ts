// PHP's `include`, by which a script runs a guard that lies in another file.
import { posix } from 'node:path';
import { MAX_VISIT_DEPTH } from '../limits.js';
import { doubt } from './guards.js';
import { runReturn, runStatements } from './statements.js';
import { ANYTHING, NIL, type Term, textIn } from './terms.js';
import type { Visit } from './visit.js';

export function includeFile(visit: Visit, named: Term): Term {
  const { world, frame, point } = visit;
  const written = textIn(named) ?? named.label?.split(' ').at(-1) ?? '';
  const relative = [frame.closure.file.path, point.file].map((from) => posix.join(posix.dirname(from), written));
  const ending = written.replace(/^(?:\.{0,2}\/)+/, '');
  const paths = [...relative, ...(ending ? world.machine.program.project.endingIn(ending) : [])];
  const file = paths.map((path) => world.file(path)).find(Boolean);
  const closure = file && world.closure(file, 0);
  if (!closure && /auth|login|session|secur|access/i.test(written)) doubt(visit, `${written} was not found`);
  if (!closure || frame.depth >= MAX_VISIT_DEPTH || visit.included.has(closure.file.path)) return ANYTHING;
  visit.included.add(closure.file.path);
  frame.variables.isCaptured = true;
  return visit.resume(
    visit.inFrame(closure, undefined, undefined, () => {
      // An included file shares the variables of the code that includes it.
      visit.frame.variables = frame.variables;
      runStatements(visit, closure.ir.body);
      runReturn(visit, NIL);
    }),
  );
}
