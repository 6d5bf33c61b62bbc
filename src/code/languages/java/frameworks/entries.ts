import type { DeclaredEntry, DeclaringFile } from '../../../contract/language.js';
import type { ClassIR, FunctionIR, Parameter } from '../../../ir/ir.js';
import { lastName } from '../../../ir/walk.js';

/** A method that a framework might call. */
export interface Candidate {
  file: DeclaringFile;
  owner: ClassIR;
  method: FunctionIR;
}

export type FoundEntry = Omit<DeclaredEntry, 'function'>;

export function typeName({ type }: Pick<Parameter, 'type'>): string {
  return type ? lastName(type) : '';
}

export function importsFrom({ ir }: DeclaringFile, packages: RegExp): boolean {
  return ir.imports.some((name) => packages.test(name));
}

export function returnsText({ returnType }: FunctionIR): boolean {
  return /^(String|CharSequence|StringBuilder|StringBuffer)$/.test(typeName({ type: returnType }));
}

/** Text that a handler returns as the body of an HTML response. */
export const HTML_BODY = 'javax.servlet.body';
