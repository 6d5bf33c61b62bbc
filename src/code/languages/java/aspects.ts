// Advice that an annotation asks for is defined under that annotation's name, where a call can find it.

import { ADVICE } from '../../contract/language.js';
import type { Builder } from '../../ir/builder.js';
import type { ClassIR, FunctionIR } from '../../ir/ir.js';
import * as make from '../../ir/make.js';
import { lastName } from '../../ir/walk.js';
import { elementText, findAnnotation } from './annotations.js';

export function defineAdvice(made: ClassIR, builder: Builder): void {
  const methodAt = (index: number): FunctionIR => builder.file.functions[index] as FunctionIR;
  for (const index of made.methods) {
    const method = methodAt(index);
    const written = elementText(findAnnotation(method, 'Before', 'Around'), 'value', 'pointcut') ?? '';
    const named = made.methods.map(methodAt).find(({ name }) => written.startsWith(`${name}(`));
    const pointcut = (named && elementText(findAnnotation(named, 'Pointcut'), 'value')) ?? written;
    // With a further condition, it is not known where the advice applies.
    const name = /^\s*@annotation\((?:[\w.]*\.)?(\w+)\)\s*$/.exec(pointcut)?.[1];
    if (!name) continue;
    const type = method.parameters.find((parameter) => parameter.name === name)?.type;
    const global = `${ADVICE}.${type ? lastName(type) : name}`;
    builder.define(`${global} ${index}`, make.constant(index), global);
  }
}
