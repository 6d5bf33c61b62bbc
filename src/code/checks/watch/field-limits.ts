// What keeps a request from choosing the fields of a record, other than the record's own model.

import type { Frame, Machine } from '../../flow/state/machine.js';
import { plainKey } from '../../flow/values/keys.js';
import type { Mark } from '../../flow/values/marks.js';
import { lastName, walkExpr } from '../../ir/walk.js';
import { wordsOf } from '../../names/words.js';
import { clausesOf } from '../../topics/clauses.js';

/** What a schema or a form makes of a body, as in `schema.parse(body)` and `Form(body).data`. */
const SCHEMA_RESULT = /\.(?:parse|loads)\([^()]*\)$|\)\.data$/;
/** Flask's `form` has no `data` of its own, so a form class was made of it. */
const FORM_RESULT = /\brequest\.form\.data$/;
const KEEPS_OTHER_FIELDS = /(?:^|_)(?:passthrough|loose|catchall|allow_unknown)(?:_|$)|^INCLUDE$/;
const LISTS_FIELDS =
  /(?:^|_)(?:(?:allowed|valid|permitted|editable|writable|known|unknown)_(?:fields|keys|attributes|columns)|(?:white|allow)_?list|schema)(?:_|$)/;

/** With `perhaps`, the code names such a limit or hands the body to a library, and we cannot tell what comes of it. */
export function limitOnFields({ frame }: Machine, mark: Mark): 'schema' | 'perhaps' | undefined {
  if (FORM_RESULT.test(plainKey(mark.key))) return 'schema';
  const names = namesBefore(frame);
  if (!isPastLibrary(mark)) return names.some((name) => LISTS_FIELDS.test(wordsOf(name))) ? 'perhaps' : undefined;
  const isOpen = names.some((name) => KEEPS_OTHER_FIELDS.test(name) || KEEPS_OTHER_FIELDS.test(wordsOf(name)));
  return SCHEMA_RESULT.test(plainKey(mark.key)) && !isOpen ? 'schema' : 'perhaps';
}

function isPastLibrary(mark: Mark): boolean {
  for (let { step } = mark; step; step = step.previous) if (step.unjudged) return true;
  return false;
}

/** What the running functions have named so far. */
function namesBefore(frame: Frame): string[] {
  const names: string[] = [];
  for (let open: Frame | undefined = frame; open?.depth; open = open.caller) {
    for (const { from, value } of clausesOf(open.ir))
      if (from <= open.at) walkExpr(value, { expr: (expr) => void names.push(lastName(expr)) });
  }
  return names;
}
