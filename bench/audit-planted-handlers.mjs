// For each language: what a handler looks like, and a line that passes its request to a shell.
// `find` gives a handler's `statements`, its `line` for a parameter's name, and any `edits` that the line needs.
import { ancestorOf } from './audit-copies.mjs';

const bodyOf = (node) => node.child('body')?.children;
const parametersOf = (node) => node.child('parameters')?.children ?? [];
const classNameOf = (node) => ancestorOf(node, /^(class(_declaration)?|module)$/)?.child('name')?.text ?? '';

/** Puts both planted parameters in front of the handler's own. */
function withParameters(declare) {
  return (node) => {
    const added = ['plantedFirst', 'plantedLast'].map(declare).join(', ');
    return [{ start: node.child('parameters').start + 1, text: parametersOf(node).length > 0 ? `${added}, ` : added }];
  };
}

const go = {
  sign: /http\.Request|gin\.Context|echo\.Context/,
  prepare: (root) => [{ start: root.find('package_clause').end, text: '\nimport planted "os/exec"' }],
  find(node) {
    if (!/^(function|method)_declaration$/.test(node.type)) return undefined;
    const types = parametersOf(node).map((parameter) => parameter.child('type')?.text);
    const read = {
      'http.ResponseWriter,*http.Request': 'FormValue',
      '*gin.Context': 'Query',
      'echo.Context': 'QueryParam',
    }[types.join()];
    const request = parametersOf(node).at(-1)?.child('name')?.text;
    if (!read || !request || request === '_') return undefined;
    return {
      statements: node.child('body')?.find('statement_list')?.children ?? bodyOf(node),
      line: (name) => `planted.Command("sh", "-c", ${request}.${read}("${name}")).Run() // PLANTED`,
    };
  },
};

const python = {
  sign: /def \w+\(\s*(self,\s*)?request\b|\.route\(/,
  prepare(root) {
    const { start } = root.children.find(({ type }) => !/^(future_import|expression)_statement$/.test(type));
    return [{ start, text: 'import os as planted\n' }];
  },
  find(node, { path, root }) {
    if (node.type !== 'function_definition') return undefined;
    const [first, second] = parametersOf(node).map(({ text }) => /^\w*/.exec(text)[0]);
    const isVerb = /^(get|post|put|patch|delete)$/.test(node.child('name').text) && second === 'request';
    const isView = /views/.test(path) && (first === 'request' || isVerb) && !node.child('name').text.startsWith('_');
    const isRoute = node.parent.filter('decorator').some(({ text }) => text.includes('.route('));
    if (!isView && !(isRoute && /^from flask import .*\brequest\b/m.test(root.source))) return undefined;
    return {
      statements: bodyOf(node),
      line: (name) => `planted.system(request.${isView ? 'GET' : 'args'}["${name}"])  # PLANTED`,
    };
  },
};

const java = {
  sign: /Mapping\b/,
  find(node) {
    if (node.type !== 'method_declaration') return undefined;
    if (!/@(Request|Get|Post|Put|Delete|Patch)Mapping\b/.test(node.find('modifiers')?.text ?? '')) return undefined;
    return {
      statements: bodyOf(node),
      edits: withParameters((name) => `@RequestParam String ${name}`),
      line: (name) => `Runtime.getRuntime().exec(${name}); // PLANTED`,
    };
  },
};

const csharp = {
  sign: /Controller\b/,
  find(node) {
    const isPublic = node.filter('modifier').some(({ text }) => text === 'public');
    if (node.type !== 'method_declaration' || !isPublic || !classNameOf(node).endsWith('Controller')) return undefined;
    return {
      statements: node.child('body')?.type === 'block' ? bodyOf(node) : [],
      line: (name) => `System.Diagnostics.Process.Start("sh", "-c " + Request.Query["${name}"]); // PLANTED`,
    };
  },
};

const php = {
  sign: /class \w+Controller\b/,
  find(node) {
    if (node.type !== 'method_declaration' || !classNameOf(node).endsWith('Controller')) return undefined;
    if (node.find('visibility_modifier')?.text !== 'public' || node.child('name').text === '__construct')
      return undefined;
    const given = parametersOf(node).find((parameter) => parameter.child('type')?.text === 'Request');
    const request = given?.child('name').text ?? 'request()';
    return { statements: bodyOf(node), line: (name) => `system(${request}->get('${name}')); // PLANTED` };
  },
};

const ruby = {
  sign: /class [\w:]+Controller\b/,
  endsWithValue: true,
  find(node) {
    if (node.type !== 'method' || node.child('parameters') || !/\w$/.test(node.child('name').text)) return undefined;
    if (!/(?<!^Application)Controller$/.test(classNameOf(node))) return undefined;
    const hidden = node.parent.children.some(
      ({ text, start }) => start < node.start && /^(private|protected)$/.test(text),
    );
    return hidden ? undefined : { statements: bodyOf(node), line: (name) => `system(params[:${name}]) # PLANTED` };
  },
};

const javascript = {
  sign: /\(\s*(req|request)\b[^,()]*,\s*(res|response|reply)\b/,
  find(node) {
    const [request, response] = parametersOf(node).map(({ text }) => /^\w*/.exec(text)[0]);
    const isHandler = /^(req|request)$/.test(request ?? '') && /^(res|response|reply)$/.test(response ?? '');
    if (!isHandler || node.child('body')?.type !== 'statement_block') return undefined;
    return {
      statements: bodyOf(node),
      line: (name) => `;require('child_process').exec(${request}.query.${name}); // PLANTED`,
    };
  },
};

const rust = {
  sign: /#\[(get|post|put|patch|delete)\(|axum/,
  endsWithValue: true,
  find(node) {
    if (node.type !== 'function_item') return undefined;
    const above = node.parent.children[node.parent.children.indexOf(node) - 1]?.text ?? '';
    const extracts = parametersOf(node).some(({ text }) => /:\s*(Path|Query|Json|Form|State)</.test(text));
    if (!/^#\[(get|post|put|patch|delete)\(/.test(above) && !extracts) return undefined;
    return {
      statements: bodyOf(node),
      edits: withParameters((name) => `${name}: Query<String>`),
      line: (name) => `std::process::Command::new("sh").arg("-c").arg(${name}.as_str()).output(); // PLANTED`,
    };
  },
};

export const HANDLERS = { go, python, java, csharp, php, ruby, javascript, rust };
