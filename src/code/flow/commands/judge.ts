// Judging a command word by word, and what it is given beside its words: standard input, a shell, an environment.

import { opensInFolder } from '../../command-lines/programs.js';
import { type InputUse, type Role, readCommand, runsInput } from '../../command-lines/roles.js';
import type { SinkRule } from '../../rules/schema.js';
import { type Call, NO_NAMED } from '../calls/call.js';
import { guardedMarks } from '../interpreter/guards.js';
import { doubt, type Observation } from '../recorder.js';
import { noteDoubtedInputs } from '../sinks/doubted-inputs.js';
import { noteProgramHandover } from '../sinks/handovers.js';
import { judgeOpenedFile, judgeSink } from '../sinks/sinks.js';
import { type HeapObject, read } from '../state/heap.js';
import type { Machine } from '../state/machine.js';
import { deepMarks, fieldsOf, KEYS, REST } from '../values/containers.js';
import { isInput, isUnrestricted, joinMarks, type Mark, NO_MARKS } from '../values/marks.js';
import { isText, objectsOf, opaque, shaped, type Value } from '../values/values.js';
import { openedFileIn } from './opened-files.js';
import type { CommandWord } from './words.js';

/** The call at which a command is judged. */
export interface CommandSite {
  rule: SinkRule;
  symbol: string;
  call: Call;
  byName: boolean;
}

const WHY_OPEN: Partial<Record<Role, string>> = {
  program: 'which chooses the program, however it is quoted',
  code: 'which becomes code in a language that its defence is not made for',
};

export function observe(machine: Machine, { rule, symbol, call, byName }: CommandSite): Observation {
  return machine.recorder.observe(call.file, call.at, rule.category, symbol, byName);
}

/** Judges the words from `first` on. Those before it only say what the others are. */
export function judgeWords(machine: Machine, site: CommandSite, words: readonly CommandWord[], first = 0): InputUse {
  const { parts, input } = readCommand(words);
  if (machine.wiring) return input;
  for (const [index, { role, reader }] of parts.entries()) {
    if (index >= first) judgeWord(machine, site, (words[index] as CommandWord).value, role, reader);
  }
  const script = openedFileIn(
    machine,
    words.map(({ value }) => value),
  );
  if (script) doubt(observe(machine, site), 'unknown_value', script);
  observe(machine, site).harmless ??= 'constant: the program and its arguments are made of constants';
  return input;
}

function judgeWord(machine: Machine, site: CommandSite, value: Value, role: Role, reader: string): void {
  const marks = guardedMarks(machine, deepMarks(value));
  if (marks.length === 0) return;
  noteProgramHandover(machine, marks);
  if (role === 'operand' || role === 'argument') {
    const names = marks.filter(({ places }) => places.some(({ before }) => opensInFolder(reader, before)));
    judgeOpenedFile(machine, site.rule, site.symbol, site.call, site.byName, names);
  }
  if (role === 'operand') {
    observe(machine, site).harmless = `parameterised: no shell reads the value, and ${reader} takes it for data`;
    return;
  }
  const judged = role === 'argument' ? marks.filter((mark) => !isOpen(mark)) : marks;
  const { when: _when, unless: _unless, field: _field, shallow: _shallow, ...rule } = site.rule;
  const shapes = value.shapes.filter(isText);
  const call = {
    ...site.call,
    args: [shapes.length > 0 ? { shapes, marks: judged } : opaque(judged)],
    named: NO_NAMED,
    rest: undefined,
  };
  const confidence = role === 'likely_script' ? 'medium' : rule.confidence;
  if (judged.length > 0) judgeSink(machine, { ...rule, argument: [0], confidence }, site.symbol, call, site.byName);
  const why =
    role === 'argument' ? `which no shell reads, but ${reader} may take for an option or run` : WHY_OPEN[role];
  if (why) doubtOpen(machine, site, deepMarks(value), why);
}

/** Quoting does nothing for a word that no shell reads. Only a number or one of a fixed set is harmless anywhere. */
function isOpen(mark: Mark): boolean {
  return isInput(mark) && isUnrestricted(mark);
}

export function judgeInput(machine: Machine, site: CommandSite, use: InputUse, value: Value): void {
  if (machine.wiring || use === 'data') return;
  if (runsInput(use)) judgeWord(machine, site, value, use === 'script' ? 'script' : 'code', '');
  if (use === 'unknown') doubtOpen(machine, site, deepMarks(value), 'which the program reads and may run');
}

/** An option of the call, or a field of its process. The names are the libraries' own. */
export function judgeOption(machine: Machine, site: CommandSite, use: InputUse, name: string, value: Value): void {
  if (machine.wiring) return;
  if (/^(input|stdin|stdin_data)$/i.test(name)) judgeInput(machine, site, use, value);
  else if (/^(shell|executable|Path)$/.test(name))
    judgeWord(machine, site, opaque(value.marks.filter(isInput)), 'program', '');
  else if (/^(execArgv|execPath)$/.test(name)) judgeWord(machine, site, value, 'code', '');
  else if (/^env(?:ironment)?$/i.test(name)) {
    judgeNames(machine, site, value, 'a variable such as LD_PRELOAD');
    for (const [variable, held] of objectsOf(value).flatMap(fieldsOf)) judgeVariable(machine, site, variable, held);
  } else if (/^(?:cwd|chdir|dir|(?:working|current)_?dir(?:ectory)?|directory)$/i.test(name))
    doubtOpen(machine, site, deepMarks(value), 'and it chooses the working folder, whose files the program may run');
  else judgeVariable(machine, site, name, value);
}

/** Variables from which a loader, a shell or a common program takes code or the name of a program. */
const RUN_VARIABLE =
  /^(?:PATH|(?:BASH_)?ENV|SHELL|EDITOR|\w*PAGER|(?:LD|DYLD)_\w+|GIT_(?:SSH\w*|\w*COMMAND|EXTERNAL_DIFF|ASKPASS|EXEC_PATH|CONFIG\w*)|NODE_(?:OPTIONS|PATH)|PYTHON(?:PATH|STARTUP|HOME)|RUBY(?:OPT|LIB)|PERL5\w+|_?JAVA_\w*OPT\w+|CLASSPATH)(?:=|$)/;

export function judgeVariable(machine: Machine, site: CommandSite, name: string, value: Value): void {
  if (RUN_VARIABLE.test(name)) doubtOpen(machine, site, deepMarks(value), `which is put in ${name}`);
}

function doubtOpen(machine: Machine, site: CommandSite, marks: readonly Mark[], why: string): void {
  const open = machine.wiring ? [] : guardedMarks(machine, marks).filter(isOpen);
  if (!open[0]) return;
  const seen = observe(machine, site);
  doubt(seen, 'weak_defence', `${open[0].label}, ${why}`);
  noteDoubtedInputs(machine, seen, open);
}

/** Options or an environment whose names input may choose. An item such as `NAME=input` has a fixed one. */
export function judgeNames(machine: Machine, site: CommandSite, value: Value, what: string): void {
  if (machine.wiring) return;
  const namesIn = (object: HeapObject): readonly Mark[] =>
    object.form === 'list'
      ? deepMarks(shaped(object)).filter(
          ({ places }) => !places.every(({ before }) => before.includes('=') && !RUN_VARIABLE.test(before)),
        )
      : joinMarks(read(object, KEYS)?.marks ?? NO_MARKS, read(object, REST)?.marks ?? NO_MARKS);
  doubtOpen(machine, site, objectsOf(value).map(namesIn).reduce(joinMarks, value.marks), `which may set ${what}`);
}
