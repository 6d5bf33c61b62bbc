// Writes programs out twice: with a real sink for the audit, and with one that only records for the run.
import { BLOCKS, PLACEHOLDER } from './grammar.mjs';

/** Harmless as it is, though `;` would end a shell's command. It reads the same backwards, and no literal has a z. */
export const CANARY = 'z;z;z';
export const holdsCanary = (text) => /z;|;z/i.test(text);

/** Fills `‹name›`. The further lines of a value get the indentation of its first. */
function fill(template, values) {
  return template.replace(/‹(\w+)›/g, (_, name, offset) => indented(String(values[name]), template, offset));
}

function indented(text, template, offset) {
  const [indent] = /^ */.exec(template.slice(template.lastIndexOf('\n', offset) + 1));
  return text.replaceAll('\n', `\n${indent}`);
}

function write({ production: { text }, children }, state) {
  const own = text.includes('§#') ? text.replaceAll('§#', `_${state.names++}`) : text;
  let position = -1;
  return own.replace(PLACEHOLDER, (written, kind, tie, offset) => {
    position++;
    const child = children[tie ? kind + tie : position];
    if (!child) return written;
    if (!BLOCKS[kind]) return indented(write(child, state), own, offset);
    const lines = [...(kind === 'Y' || kind === 'Z' ? ['TICK'] : []), ...child.map((one) => write(one, state))];
    const startsLine = /(^|\n) *$/.test(own.slice(0, offset));
    return indented(startsLine ? lines.join('\n') : `\n  ${lines.join('\n').replaceAll('\n', '\n  ')}\n`, own, offset);
  });
}

/** The program's lines, with `SINK(` for each sink. It ends by passing all that it has used to sinks. */
function outline(grammar, { number, declarations, body }) {
  const state = { names: 0 };
  const statements = body.map((statement) => write(statement, state)).join('\n');
  const used = grammar.variables
    .map((variable, index) => ({ ...variable, declared: write(declarations[index], state) }))
    .filter(({ name }, index) => index === 0 || new RegExp(`\\b${name}\\b`).test(statements));
  const declare = (variables) => variables.map(({ name, declared }) => declared.replaceAll('§v', name));
  const locals = used.filter(({ isGlobal }) => !isGlobal);
  const globals = used.filter(({ isGlobal }) => isGlobal);
  const listed = (prefix) => locals.map(({ name }) => prefix + name).join(', ');
  const finish = (text) =>
    globals
      .reduce((all, { name }) => all.replace(new RegExp(`\\b${name}\\b`, 'g'), `${name}_${number}`), text)
      .replaceAll('§V', listed(grammar.texts.shared ?? ''))
      .replaceAll('§W', listed(grammar.texts.copied ?? ''));
  return {
    globals: finish(declare(globals).join('\n')),
    lines: finish([...declare(locals), statements].join('\n')).split('\n'),
    observed: used.flatMap(({ name, observed }) => observed.map((one) => finish(one.replaceAll('§v', name)))),
  };
}

const NUMBER = /^number /;

function file(grammar, mode, programs, bodyOf) {
  const { texts } = grammar;
  const written = programs.map((program, index) => {
    const { globals, lines, observed } = outline(grammar, program);
    const body = bodyOf(lines, observed, index).join('\n');
    return `${fill(texts[`${mode}-program`], { globals, body, index })} ${texts.comment} end of ${index}`;
  });
  const table = programs.map((_, index) => fill(texts[`${mode}-entry`] ?? '', { index })).join('\n');
  return `${fill(texts[`${mode}-file`], { prelude: texts.prelude, programs: written.join('\n'), table })}\n`;
}

/** `record(place, value)` stands where the audit sees a sink. `tick()` ends a program that would never stop. */
export function fileToRun(grammar, programs) {
  const { tick, statement, text: asText = '‹value›' } = grammar.texts;
  return file(grammar, 'run', programs, (lines, observed) =>
    [
      ...lines,
      ...observed.map((value) =>
        fill(statement, { value: `SINK(${NUMBER.test(value) ? value.replace(NUMBER, '') : fill(asText, { value })})` }),
      ),
    ].map((line, place) => line.replace('SINK(', `record(${place}, `).replace('TICK', tick)),
  );
}

/**
 * Where the run recorded a plain value, the audit also gets `if (variable == that value) sink(other input)`. The test
 * is true, so this sink would get the canary, and any constant that the engine has wrong makes it a dead branch.
 */
export function fileToAudit(grammar, programs, records) {
  const { sink, statement, comment } = grammar.texts;
  return file(grammar, 'audit', programs, (lines, observed, index) => {
    const tagged = (line, tag) =>
      line.includes('SINK(') ? `${line.replace('SINK(', sink)} ${comment} sink ${index} ${tag}` : line;
    const endings = observed.flatMap((written, offset) => {
      const place = lines.length + offset;
      const value = written.replace(NUMBER, '');
      const last = records[index].get(place)?.at(-1) ?? '';
      const literal = /^s[\w ,.;=-]{0,80}$/.test(last) ? `"${last.slice(1)}"` : /^n(-?\d{1,10})$/.exec(last)?.[1];
      const probe = grammar.texts[last[0] === 'n' ? 'probe-number' : 'probe'] ?? grammar.texts.probe;
      return [
        ...(NUMBER.test(written) ? [] : [tagged(fill(statement, { value: `SINK(${value})` }), place)]),
        ...(literal ? [tagged(fill(probe, { value, literal }), 'probe')] : []),
      ];
    });
    return [...lines.map(tagged).filter((line) => line.trim() !== 'TICK'), ...endings];
  });
}
