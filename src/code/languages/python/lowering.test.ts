import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { analyse, expectMarked } from '../../../../test/support/engine.js';

const SYNTAX = `
import a.b as c, d.e
from ..x import (p as q, r)
@app.route('/x', methods=['GET'])
async def f(a, b: int = 1, /, *c: str, g: Annotated[str, Depends(h)], i: 'A' | None, **k) -> list[str]:
    global z
    a, (b, *c), d = e[1:2, ::3], e[-1], e[:2]
    with open(a) as f, b as (c, d): del a[1], b.c
    try: raise X from e
    except (A, B) as e: assert a < b <= c not in d, f"a{b!r:>{w}}{{" 'x'
    else: yield from {**a, 1: 2} | b
    finally: session[a] = [x for x in y if (n := z) async for w in x]
    for a, b in c: break
    else: a.setdefault(b, lambda x, y=1: x if a else not b).pop(0)
    match a, b:
        case ['A' | 'B' as z, *r] if q: a[1:] += [1]
        case {'k': v, **r} | P.Q(a, b=-1): print "a", b
class A(B[T], metaclass=M):
    x: int = 1
    y = x + 1
    @property
    def z(self): return super().z
`;

const fixtures = new URL('../../../../test/fixtures/python-routes/', import.meta.url);
const SAMPLES = readdirSync(fixtures, { recursive: true, encoding: 'utf8' })
  .filter((path) => /(urls|views|pages|cart)\.py$/.test(path))
  .sort()
  .map((path) => readFileSync(new URL(path, fixtures), 'utf8'));

describe("Python's lowering", () => {
  it('accepts source with any piece cut out or moved', async () => {
    const sample = fc.oneof(fc.constant(SYNTAX), fc.constantFrom(...SAMPLES));
    const holds = fc.asyncProperty(sample, fc.nat(), fc.nat(30), fc.nat(), async (text, cut, length, paste) => {
      const start = cut % text.length;
      const rest = text.slice(0, start) + text.slice(start + length);
      const place = paste % (rest.length + 1);
      const mutated = rest.slice(0, place) + text.slice(start, start + length) + rest.slice(place);
      const { sinks, verdicts } = await analyse({ 'app.py': mutated });
      expect(verdicts.length).toBeGreaterThanOrEqual(sinks.length);
    });
    await fc.assert(holds, { seed: 11, numRuns: 120 });
  });

  it('resolves packages without __init__.py, a src folder, and names that a package passes on', () =>
    expectMarked({
      'server/app.py': `
from flask import request
from tools import shell
import shop.orders
from shop import load
def view():
    shell.run(request.data)
    shop.orders.find(request.data)
    load(request.data)`,
      'server/tools/shell.py': 'import os\ndef run(line):\n    os.system(line)  # flaw: command-injection',
      'src/shop/__init__.py': 'from .storage import *',
      'src/shop/orders.py': 'def find(code):\n    eval(code)  # flaw: code-injection',
      'src/shop/storage.py': 'import pickle\ndef load(data):\n    pickle.loads(data)  # flaw: unsafe-deserialization',
      // A module of the project that shares a library's name does not hide the library.
      'src/shop/pickle.py': 'def loads(data): pass',
    }));

  it('reads the statements of Python 2', () =>
    expectMarked({
      'app.py':
        'from flask import request\ndef view():\n    code = request.data\n    print "a"\n    exec code  # flaw: code-injection',
    }));
});
