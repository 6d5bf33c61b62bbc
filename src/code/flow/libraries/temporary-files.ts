// A temporary file is named when it is made, so what is written to it later is no part of its name.

import { argumentsOf } from '../calls/call.js';
import type { HeapObject } from '../state/heap.js';
import { deepMarksOfAll } from '../values/containers.js';
import { joinMarks, type Mark } from '../values/marks.js';
import { unknownMark } from '../values/values.js';

const MAKES_FILE =
  /(?:^|\.)(?:CreateTemp(?:File)?|(?:Named)?Temp(?:orary)?File(?:\.(?:new|create|open))?|tmp\.fileSync)$/i;
const GIVES_NAME = /^(?:get|to_?)?(?:absolute|canonical)?(?:name|path)$/i;

/** Nothing unless `member` is the name of such a file. Its maker's arguments may choose a part of that name. */
export function marksOfTemporaryName({ madeBy, made }: HeapObject, member: string): readonly Mark[] | undefined {
  if (!made || !madeBy || !GIVES_NAME.test(member) || !MAKES_FILE.test(madeBy.name)) return undefined;
  return joinMarks(deepMarksOfAll(argumentsOf(made)), [unknownMark('the name of a temporary file')]);
}
