// Sinatra's and Grape's routes are blocks that run as methods of the application, so that is what they are lowered to.
import { call, conditional, constant, member, NULL, positional, symbol, THIS } from '../../../ir/make.js';
import { EITHER } from '../../../ir/tail.js';
import type { SyntaxNode } from '../../../syntax/node.js';
import { joinPaths } from '../../../wiring/routes.js';
import { addBlockMethod, lowerMembers, type Owner } from '../classes.js';
import { argumentNodes, type Context, literalText } from '../context.js';

export const SINATRA_ROUTE = /^[ \t]*(get|post|put|patch|delete)[ (]+['"]\/.{0,300}(\bdo\b|\{)/m;
export const ROUTE_ANNOTATION = 'Sinatra.route';
const FILTER = 'before';

/** Whether the call declares a route, a filter or a group of routes. */
export function lowerSinatraMacro(context: Context, owner: Owner, node: SyntaxNode, prefix: string): boolean {
  const { builder } = context;
  const [block, nameNode] = [node.child('block'), node.child('method')];
  if (!block || !nameNode || node.child('receiver')) return false;
  const name = nameNode.text;
  const [first] = argumentNodes(node);
  const written = first?.type === 'regex' ? first.children.map(({ text }) => text).join('') : literalText(first);
  const path = joinPaths([
    prefix,
    name === 'route_param' ? `:${written}` : (written ?? (first && first.type !== 'pair' ? '*' : '')),
  ]);
  if (/^(namespace|resources?|group|route_param|configure)$/.test(name)) {
    for (const inner of block.child('body')?.children ?? []) {
      if (inner.type !== 'call' || !lowerSinatraMacro(context, owner, inner, name === 'configure' ? prefix : path))
        lowerMembers(context, owner, [inner]);
    }
  } else if (name === FILTER) addBlockMethod(context, owner, block, { name: FILTER });
  else if (/^(get|post|put|patch|delete|options|head)$/.test(name)) {
    const at = builder.at(nameNode);
    const isPage = !/\bcontent_type\b(?!.{0,12}html)/.test(block.text) && !context.sendsJson;
    const framework = context.usesGrape ? 'grape' : 'sinatra';
    const args = positional([name, path, framework, isPage && framework === 'sinatra'].map(constant));
    // A filter may be for other paths, so what it checks is not relied on.
    const filters = conditional(EITHER, call(member(THIS, FILTER, at), [], at), NULL);
    const annotations = [{ target: symbol(ROUTE_ANNOTATION), args, at }];
    addBlockMethod(context, owner, block, { name: `${name.toUpperCase()} ${path}`, annotations }, filters);
  } else return false;
  return true;
}

/** What a whole file says of all its routes. */
export function surveyApplication(source: string): Pick<Context, 'sendsJson' | 'usesGrape'> {
  return {
    sendsJson: /^[ \t]*before\b.{0,20}\s{1,200}content_type\b.{0,20}json/m.test(source),
    usesGrape: source.includes('Grape::API'),
  };
}
