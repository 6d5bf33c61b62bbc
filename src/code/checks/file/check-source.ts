// The checks that need one file's IR and nothing else. They run with its parse, and are cached with it.
import type { Expr, FileIR, FunctionIR, Position, Statement } from '../../ir/ir.js';
import { lineOf } from '../../ir/position.js';
import { lastName, type Visitor, walkExpr, walkStatements } from '../../ir/walk.js';
import { isForDevelopment } from '../../names/paths.js';
import type { Notice, SeenSetting } from '../../notice.js';
import { TOPIC, topicsOfExpr, topicsOfName } from '../../topics/topics.js';
import { checkArguments, checkAssignment, checkSetting } from './options.js';
import { SourceCheck } from './source-check.js';
import {
  catchesExpectedError,
  checkAnnotation,
  checkCall,
  checkCommand,
  checkMiddleware,
  checkTrustManager,
  isOptIn,
} from './switches.js';

export interface CheckedSource {
  notices: Notice[];
  settings: SeenSetting[];
  /** Bits of `TOPIC`. */
  topics: number;
  /** Lines that catch an error whose text is meant for the user. */
  expectedErrors: number[];
  /** Lines at which options nest too deep to be checked. */
  tooDeep: number[];
}

const UNKNOWN_USER =
  /^(?:no such|unknown|invalid|incorrect|wrong) (?:user(?:name)?|e-?mail|account)\W*$|\b(?:user(?:name)?|e-?mail|account)\b.{0,20}(?:not found|not exist|n't exist|not registered|is invalid)/i;
const WRONG_PASSWORD =
  /^(?:invalid|incorrect|wrong|bad) password|^password\b.{0,10}(?:incorrect|invalid|wrong|not correct)/i;

const NO_CREDENTIALS = /credentials\W{1,8}false/i;

export function checkSource(path: string, ir: FileIR, text: string): CheckedSource {
  const check = new SourceCheck(ir, text);
  const expectedErrors: number[] = [];
  for (const specifier of ir.imports) check.topics |= topicsOfName(specifier);
  for (const [index, made] of ir.functions.entries()) {
    const before = check.notices.length;
    checkFunction(check, made, index === 0, expectedErrors);
    if (index > 0 && isForDevelopment(made.name)) check.notices.length = before;
  }
  for (const { name: owner, fields, annotations = [] } of ir.classes) {
    for (const annotation of annotations) {
      checkAnnotation(check, annotation);
      checkArguments(check, annotation.target, annotation.args, annotation.at);
    }
    for (const { name, value, at } of isForDevelopment(owner) ? [] : fields) {
      if (!value) continue;
      checkSetting(check, name, value, () => owner, at);
      walkExpr(value, visitorOf(check, false, expectedErrors));
    }
  }
  for (const { value } of ir.definitions) walkExpr(value, visitorOf(check, true, expectedErrors));
  // An API that keeps no session has no cookie for another site to ride on.
  const applies = ({ category }: Notice): boolean => category !== 'csrf_off' || !(check.topics & TOPIC.stateless);
  if (NO_CREDENTIALS.test(text))
    for (const notice of check.notices) if (notice.category === 'open_cors') notice.confidence = 'low';
  return {
    notices: isForDevelopment(path) ? [] : check.notices.filter(applies),
    settings: check.settings,
    topics: check.topics,
    expectedErrors,
    tooDeep: [...check.tooDeep],
  };
}

function checkFunction(check: SourceCheck, made: FunctionIR, isTopLevel: boolean, expectedErrors: number[]): void {
  const visitor = visitorOf(check, isTopLevel, expectedErrors);
  walkStatements(made.body, visitor);
  checkTrustManager(check, made);
  for (const annotation of made.annotations ?? []) {
    check.topics |= topicsOfName(lastName(annotation.target));
    checkAnnotation(check, annotation, made);
    checkArguments(check, annotation.target, annotation.args, annotation.at);
  }
  const { unknownUser, wrongPassword } = visitor.messages;
  if (unknownUser && wrongPassword && !/change|update|reset|delete/i.test(made.name)) {
    const note = 'an unknown user and a wrong password get different messages';
    check.report(made.at, { category: 'user_enumeration', note }, unknownUser, true);
  }
}

type MessageVisitor = Visitor & { messages: { unknownUser?: string; wrongPassword?: string } };

function visitorOf(check: SourceCheck, isTopLevel: boolean, expectedErrors: number[]): MessageVisitor {
  const start = check.notices.length;
  const messages: MessageVisitor['messages'] = {};
  let command: string | undefined;
  const readText = (text: string): void => {
    if (text.includes('curl ') || text.includes('wget ')) command = text;
    if (text.length > 80 || !text.includes(' ')) return;
    if (WRONG_PASSWORD.test(text)) messages.wrongPassword = text;
    else if (UNKNOWN_USER.test(text) && !/password/i.test(text)) messages.unknownUser ??= text;
  };
  const dropFrom = (at: Position): void => {
    const own = check.notices.splice(start);
    check.notices.push(...own.filter(({ line }) => line < lineOf(at)));
  };
  return {
    messages,
    expr(expr: Expr) {
      check.topics |= topicsOfExpr(expr);
      if (expr.kind === 'constant' && typeof expr.value === 'string') readText(expr.value);
      else if (expr.kind === 'call') {
        checkArguments(check, expr.callee, expr.args, expr.at);
        checkCall(check, expr);
      } else if (expr.kind === 'assign') {
        checkAssignment(check, expr, isTopLevel);
        if (isTopLevel && lastName(expr.target).startsWith('MIDDLEWARE')) checkMiddleware(check, expr.value, expr.at);
      }
    },
    statement(statement: Statement) {
      if (command) checkCommand(check, command, statement.at);
      command = undefined;
      if (statement.kind === 'return') checkSetting(check, '', statement.value, () => '', statement.at);
      else if (statement.kind === 'if' && check.notices.length > start && isOptIn(statement.test))
        dropFrom(statement.at);
      else if (statement.kind === 'try')
        for (const { at } of statement.handlers) if (catchesExpectedError(check, at)) expectedErrors.push(lineOf(at));
    },
  };
}
