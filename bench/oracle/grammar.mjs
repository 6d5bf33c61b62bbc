// Reads a grammar, and draws small programs from it. grammars/README.md describes the format.
import { readFileSync } from 'node:fs';

export const PLACEHOLDER = /§([A-Za-z])(\d?)/g;
/** The kinds of block, and what each changes of the context that productions may ask about. */
export const BLOCKS = {
  X: {},
  Y: { loop: true },
  Z: { loop: false, closure: true, sealed: false },
  Q: { loop: false, sealed: true },
};
/** Placeholders that are filled when a program is written out. */
const LATE = 'VWv';
/** The chance of a simple production, at each depth. */
const SIMPLE = [0.1, 0.6, 0.88];

export function loadGrammar(language) {
  const text = readFileSync(new URL(`grammars/${language}.txt`, import.meta.url), 'utf8');
  const grammar = { language, kinds: {}, texts: {}, variables: [] };
  for (const section of text.split(/^== /m).slice(1)) {
    const [head, ...lines] = section.trimEnd().split('\n');
    const [, name, rest] = /^(\S+) ?(.*)$/.exec(head);
    if (name === 'local' || name === 'global') {
      const [declaration, ...observed] = lines;
      for (const variable of rest.split(' '))
        grammar.variables.push({ name: variable, isGlobal: name === 'global', declaration, observed });
    } else if (name.length > 1) grammar.texts[name] = [rest, ...lines].join('\n').replace(/^\n/, '');
    else {
      const rich = lines.length > 0 ? lines.join('\n').split(/\n(?! )/) : [];
      grammar.kinds[name] = {
        simple: rest.split(' · ').map((one) => production(name, one, true)),
        rich: rich.map((one) => production(name, one.replaceAll('\n  ', '\n'), false)),
      };
    }
  }
  return grammar;
}

function production(kind, written, isSimple) {
  const [text, needs] = written.split(' ¦ ');
  return { kind, text, isSimple, needs: needs?.split(' ') ?? [] };
}

/** Numbers from 0 to 1 that depend on the seed alone (a Weyl sequence through a 32-bit mixer). */
function randomFrom(seed) {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  };
}

/**
 * Every other program is built around one production, taken in turn, with little else in it: the engine knows most
 * about a short program, so that is where a wrong model shows. The rest mix up to five statements freely.
 */
export function drawProgram(grammar, seed, number) {
  const random = randomFrom(Math.imul(seed, 0x2c1b3c6d) ^ Math.imul(number + 1, 0x297a2d39));
  const pick = (items) => items[Math.floor(random() * items.length)];
  const fits = (context) => (one) =>
    one.needs.every((need) => (need[0] === '!' ? !context[need.slice(1)] : context[need]));
  const closures = new RegExp(grammar.texts.closures ?? '$^');
  const expand = (chosen, depth, outer) => {
    const context = closures.test(chosen.text) ? { ...outer, closure: true } : outer;
    const children = {};
    for (const [position, [, kind, tie]] of [...chosen.text.matchAll(PLACEHOLDER)].entries()) {
      if (LATE.includes(kind)) continue;
      children[tie ? kind + tie : position] ??= BLOCKS[kind]
        ? block(random() < 0.6 ? 1 : 2, depth + 1, { ...context, ...BLOCKS[kind] })
        : draw(kind, depth + (chosen.isSimple ? 0 : 1), context);
    }
    return { production: chosen, children };
  };
  const draw = (kind, depth, context) => {
    const { simple, rich } = grammar.kinds[kind];
    const isSimple = rich.length === 0 || random() < (SIMPLE[depth] ?? 1);
    return expand(pick((isSimple ? simple : rich).filter(fits(context))), depth, context);
  };
  const block = (length, depth, context) => Array.from({ length }, () => draw('X', depth, context));

  const declarations = grammar.variables.map(({ declaration }) => expand(production('', declaration, true), 9, {}));
  if (number % 2 === 1) {
    const length = 2 + Math.floor(random() * 4);
    const body = Array.from({ length }, () => draw('X', random() < 0.4 ? 1 : 0, {}));
    return { number, declarations, body };
  }
  const all = Object.values(grammar.kinds).flatMap(({ rich }) => rich.filter(fits({})));
  const focus = expand(all[(number / 2 + seed) % all.length], 8, {});
  const { kind } = focus.production;
  const user = kind !== 'X' && production('X', grammar.texts[`use-${kind}`], true);
  const statement = user ? expand(user, 9, {}) : focus;
  if (user) statement.children[`${kind}1`] = focus;
  return { number, declarations, body: [...block(random() < 0.25 ? 1 : 0, 9, {}), statement] };
}

/** The productions, other than simple ones, that a program uses. */
export function featuresOf(nodes) {
  return nodes.flatMap(({ production: { isSimple, text }, children }) => [
    ...(isSimple ? [] : [text]),
    ...featuresOf(Object.values(children).flat()),
  ]);
}
