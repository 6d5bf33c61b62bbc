// Calls with no receiver that a web framework supplies. They are resolved here, from the kind of file, because the
// base class that supplies them is seldom in the same file.
import { posix } from 'node:path';
import type { Argument, Expr, Position } from '../../../ir/ir.js';
import { builtin, constant, positional, symbol, THIS } from '../../../ir/make.js';
import { asExpression } from '../../../ir/tail.js';
import { constantText } from '../../../ir/walk.js';
import { callWith } from '../calls.js';
import { BLOCK, type Context, underscore } from '../context.js';
import { PLAIN_OUTPUT } from '../erb.js';
import { inlineOutputs } from './inline-erb.js';

export const ROUTER = 'ActionDispatch.Routing.Mapper';
const CONTROLLER =
  /^(params|request|response|headers|cookies|session|flash|redirect_to|redirect_back|redirect_back_or_to|send_file|send_data|url_from|url_for)$/;
const VIEW =
  /^(raw|h|html_escape|sanitize|strip_tags|j|escape_javascript|json_escape|link_to|content_tag|safe_concat|simple_format|javascript_tag)$/;
const SINATRA = /^(params|request|response|headers|cookies|session|env|send_file|body|json|url|to|uri)$/;

export function frameworkCall(context: Context, name: string, args: Argument[], at: Position): Expr | undefined {
  const on = (owner: string): Expr => callWith(symbol(`${owner}.${name}`), args, at);
  if (name.startsWith(PLAIN_OUTPUT))
    return callWith(symbol(`ERB${name.slice('__erb'.length).replace('_', '.')}`), args, at);
  if (context.dialect === 'routes') return on(ROUTER);
  if (context.dialect === 'plain') return undefined;
  if (VIEW.test(name)) return on('ActionView');
  if (context.dialect === 'sinatra') {
    if (name === 'halt' || name === 'redirect' || name === 'error!')
      return asExpression({ kind: 'throw', value: on('Sinatra'), at });
    if (/^(erb|haml|slim|liquid)$/.test(name)) return sinatraRender(context, name, args, at);
    return SINATRA.test(name) ? on('Sinatra') : undefined;
  }
  if (name === 'render' || name === 'render_to_string') return railsRender(context, args, at);
  if (/_(path|url)$/.test(name) && args.length > 0)
    return callWith(symbol('ActionController.Base.route_helper'), args, at);
  return CONTROLLER.test(name) ? on('ActionController.Base') : undefined;
}

/** Runs whichever of the templates exist, with the same `self`, and so with its instance variables. */
export function renderViews(names: Expr[], locals: Argument[], at: Position): Expr {
  return callWith(symbol('ActionView.template'), [...positional(names), ...locals, { name: 'this', value: THIS }], at);
}

/** The folder of the views that belong to this controller or template. */
export function viewFolder({ builder, namespace }: Context): string {
  if (builder.file.template) return posix.dirname(builder.path);
  return `views/${underscore(namespace.replace(/Controller$/, ''))}`;
}

function railsRender(context: Context, args: Argument[], at: Position): Expr {
  const { builder } = context;
  const option = (name: string): Expr | undefined => args.find((argument) => argument.name === name)?.value;
  const first = args.find(({ name }) => name === undefined)?.value;
  const written = constantText(option('partial') ?? option('template') ?? option('action') ?? first);
  if (written === undefined) return callWith(symbol('ActionController.Base.render'), args, at);

  const isPartial = option('partial') !== undefined || (builder.file.template === true && first !== undefined);
  const base = posix.basename(written);
  const folder = written.includes('/') ? posix.join('views', posix.dirname(written)) : viewFolder(context);
  const stem = `${folder}/${isPartial ? '_' : ''}${base}`;
  const locals = args.flatMap((argument): Argument[] => {
    const name = constantText(option('as')) ?? base;
    if (argument.name === 'collection') return [{ name, value: builtin('element', [argument.value], at) }];
    if (argument.name === 'object') return [{ name, value: argument.value }];
    return argument.name === undefined && !argument.spread ? [] : [argument];
  });
  return renderViews([constant(stem), constant(`${stem}.js`)], locals, at);
}

/** A symbol names a file in `views`, and a string is the template itself. Both are text here, so markup tells them apart. */
function sinatraRender(context: Context, engine: string, args: Argument[], at: Position): Expr {
  const [first, ...others] = args;
  const name = constantText(first?.value);
  if (name === undefined) {
    const isName =
      first?.value.kind === 'call' && first.value.callee.kind === 'member' && first.value.callee.name === 'to_sym';
    return callWith(symbol(isName ? 'Sinatra.view' : `Sinatra.${engine}`), args, at);
  }
  if (!/^[\w/.-]+$/.test(name)) return inlineRender(context, engine, name, others, at);
  const locals = others.flatMap((argument): Argument[] =>
    argument.name === BLOCK ? [] : [{ ...argument, name: argument.name ?? 'locals' }],
  );
  const layouts = context.builder.file.template ? [] : [constant('views/layout')];
  return renderViews([constant(name), ...layouts], locals, at);
}

function inlineRender({ builder }: Context, engine: string, template: string, others: Argument[], at: Position): Expr {
  return builder.sequence(() => {
    const given = others.map((argument) => ({ ...argument, value: builder.temporary(argument.value, at) }));
    if (engine === 'erb') for (const output of inlineOutputs(template, given, at)) builder.evaluate(output, at);
    return callWith(symbol(`Sinatra.${engine}`), [{ value: constant(template) }, ...given], at);
  });
}
