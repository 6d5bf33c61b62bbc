// The rules give libraries that are alike the names of one of them. What people read must not name the wrong one.
import type { LoadedFile } from '../index/program.js';
import type { EntryPoint } from '../project-map.js';
import type { Flaw } from '../results.js';

interface SharedName {
  /** The start of a symbol, which is left out where it may be untrue. */
  prefix: RegExp;
  /** The imports and frameworks for which it is true, and those that only borrow it. */
  owner: RegExp;
  borrowers: RegExp;
}

const SHARED_NAMES: SharedName[] = [
  {
    prefix: /express\.(?=Request|Response)/,
    owner: /^express$|^@nestjs\/platform-express/,
    borrowers: /fastify|^@?(koa|hono|hapi|next(js)?|nuxt|h3|restify|polka|ws)\b|^(node:)?http[s2]?$/,
  },
  { prefix: /axios\./, owner: /^axios/, borrowers: /^(got|ky)$/ },
  { prefix: /mysql2\./, owner: /^mysql2/, borrowers: /^(mariadb|promise-mysql)/ },
  { prefix: /lodash\./, owner: /^lodash/, borrowers: /^underscore$/ },
  { prefix: /flask\./, owner: /^flask/, borrowers: /^quart/ },
  { prefix: /starlette\./, owner: /^(starlette|fastapi)/, borrowers: /^litestar/ },
  { prefix: /pickle\./, owner: /^(six\.moves\.)?[c_]?pickle/i, borrowers: /^(dill|cloudpickle)/ },
  { prefix: /openai\.OpenAI\./, owner: /^openai/, borrowers: /^(groq|together)/ },
  { prefix: /gin\.(?=Context)/, owner: /gin-gonic/, borrowers: /cloudwego\/hertz/ },
  { prefix: /macaron\.(?=Context)/, owner: /macaron/, borrowers: /flamego/ },
  { prefix: /javax\.persistence\./, owner: /^javax\.persistence/, borrowers: /^jakarta\.persistence|^org\.hibernate/ },
  { prefix: /javax\.servlet\./, owner: /^javax\.servlet/, borrowers: /^jakarta\.servlet/ },
  { prefix: /Sinatra\.Base\./, owner: /^sinatra/, borrowers: /^grape/ },
];

/** Symbols keep their names wherever they are compared, as in ids and baselines. Only prose is reworded. */
export class Wording {
  private readonly doubtful: RegExp[];

  constructor(files: ReadonlyMap<string, LoadedFile>, entries: readonly EntryPoint[]) {
    const imports = [...files.values()].flatMap(({ facts }) => facts.imports);
    const used = [...new Set([...imports, ...entries.map(({ framework }) => framework)])];
    const isUsed = (library: RegExp): boolean => used.some((name) => library.test(name));
    this.doubtful = SHARED_NAMES.filter(({ owner, borrowers }) => !isUsed(owner) || isUsed(borrowers)).map(
      // A place, such as `flask.py:3`, is no symbol.
      ({ prefix }) => new RegExp(`(?<![\\w./@-])${prefix.source}(?=\\w)(?![\\w./-]+:\\d)`, 'g'),
    );
  }

  of(text: string): string {
    return this.doubtful.reduce((worded, prefix) => worded.replace(prefix, ''), text);
  }

  ofFlaw(flaw: Flaw): Flaw {
    const ways = flaw.ways?.map((way) => (way.told ? { ...way, told: this.ofTelling(way.told) } : way));
    return { ...this.ofTelling(flaw), ...(ways && { ways }) };
  }

  private ofTelling<Telling extends Pick<Flaw, 'message' | 'path'>>(telling: Telling): Telling {
    const path = telling.path.map((hop) => ({ ...hop, note: this.of(hop.note) }));
    return { ...telling, message: this.of(telling.message), path };
  }
}
