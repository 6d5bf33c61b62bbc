// Renames local variables without changing what the code does. A name is left alone wherever that is in doubt.
import { ancestorOf, nodesIn } from './audit-copies.mjs';

/**
 * The patterns are tested on a node's place, written `grandparent>parent:field` with the parent's own field in brackets.
 * `declares` is where a local is made, and `scope` what it then lives in. `other` is where the same word is no variable.
 * A name is kept if it stands in a `doubtful` place, and all are kept in a function whose text is `dynamic`.
 */
const LANGUAGES = {
  go: {
    functions: /^(function|method)_declaration$/,
    declares: /^(short_var_declaration|range_clause)>expression_list\[left\]|>var_spec\[\w*\]:name/,
    scope: /^(block|if_statement|for_statement|\w+_switch_statement|\w+_case)$/,
    doubtful: /^keyed_element>literal_element\[key\]|^keyed_element>literal_element\[\]/,
  },
  python: {
    functions: /^function_definition$/,
    declares: />(assignment|for_statement|for_in_clause)\[\w*\]:left|>(pattern_list|as_pattern_target)\[/,
    scope: /^(function_definition|\w+_comprehension|generator_expression)$/,
    other: />attribute\[\w*\]:attribute|>keyword_argument\[\w*\]:name/,
    doubtful: /parameter|(global|nonlocal)_statement|dotted_name|import|_definition\[\w*\]:name/,
    dynamic: /\b(locals|vars|eval|exec)\(|^\s*class /m,
  },
  java: {
    functions: /^(method|constructor)_declaration$/,
    declares:
      /^local_variable_declaration>variable_declarator.*:name|>(enhanced_for_statement|catch_formal_parameter|resource)\[\w*\]:name/,
    scope: /^(block|constructor_body|(enhanced_)?for_statement|catch_clause|try_with_resources_statement)$/,
    other: />field_access\[\w*\]:field|>method_(invocation|declaration)\[\w*\]:name/,
    doubtful: /method_reference|field_declaration|annotation|element_value_pair/,
  },
  csharp: {
    functions: /^(method|constructor)_declaration$/,
    declares: />variable_declarator\[\w*\]:name|>foreach_statement\[\w*\]:left/,
    scope: /^(block|for(each)?_statement|using_statement)$/,
    other: />(member_access_expression|member_binding_expression|argument)\[\w*\]:name/,
    doubtful: /initializer_expression|anonymous_object|tuple_expression/,
    dynamic: /\bnameof\(/,
  },
  php: {
    functions: /^(function_definition|method_declaration)$/,
    variable: 'variable_name',
    declares: />assignment_expression\[\w*\]:left/,
    scope: /^(function_definition|method_declaration|anonymous_function)$/,
    other: />scoped_property_access_expression\[\w*\]:name/,
    doubtful: /parameter|global_declaration|property_element/,
    dynamic: /\b(compact|extract|get_defined_vars|eval)\(|\b(include|require)(_once)?\b|\$[${]/,
  },
  ruby: {
    functions: /^(singleton_)?method$/,
    declares: />assignment\[\w*\]:left|>(left_assignment_list|exception_variable)\[/,
    scope: /^((singleton_)?method|(do_)?block|lambda)$/,
    other: />call\[\w*\]:method/,
    doubtful: /parameter/,
    dynamic: /\b(binding|eval|super)\b|\w:\s*[,)}]/,
  },
  javascript: {
    functions: /^(function_(declaration|expression)|arrow_function|method_definition)$/,
    variable: /^(identifier|shorthand_property_identifier(_pattern)?)$/,
    declares: />variable_declarator\[\w*\]:name/,
    scope: /^(statement_block|for(_in)?_statement)$/,
    doubtful: />(object|object_pattern|object_assignment_pattern|jsx_\w+_element)\[/,
    dynamic: /\beval\(/,
  },
  rust: {
    functions: /^function_item$/,
    declares: />let_declaration\[\w*\]:pattern/,
    scope: /^block$/,
    other: />scoped_identifier\[/,
    doubtful: /shorthand_field|token_tree/,
    dynamic: /"[^"\n]*\{[a-z_]/,
  },
};

function placeOf({ parent, field }) {
  return `${parent.parent?.type}>${parent.type}[${parent.field ?? ''}]:${field ?? ''}`;
}

const holds = (outer, inner) => outer !== undefined && outer.start <= inner.start && inner.end <= outer.end;

/** Whether this use can only mean the local that is declared there. */
function refersTo(use, declared, language) {
  const statement = /_list$/.test(declared.parent.type) ? declared.parent.parent : declared.parent;
  const isInValue = holds(statement.child('right') ?? statement.child('value'), use);
  return use.start >= declared.start && !isInValue && holds(ancestorOf(declared, language.scope), use);
}

function editsIn(outermost, language, newName) {
  if (language.dynamic?.test(outermost.text)) return [];
  const isVariable = ({ type }) => language.variable?.test?.(type) ?? type === (language.variable ?? 'identifier');
  const usesByName = new Map();
  for (const node of nodesIn(outermost)) {
    if (!isVariable(node) || language.other?.test(placeOf(node))) continue;
    usesByName.set(node.text, [...(usesByName.get(node.text) ?? []), node]);
  }
  return [...usesByName].flatMap(([name, uses]) => {
    const declarations = uses.filter((use) => language.declares.test(placeOf(use)));
    const isLocal = (use) =>
      !language.doubtful.test(placeOf(use)) && declarations.some((declared) => refersTo(use, declared, language));
    if (/^(_|\$(this|_[A-Z]+|GLOBALS))$/.test(name) || !uses.every(isLocal)) return [];
    const text = `${language.variable === 'variable_name' ? '$' : ''}${newName()}`;
    return uses.map(({ start, end }) => ({ start, end, text }));
  });
}

/** The edits that give the file's locals names with no meaning. No line moves. */
export function renameLocals({ root, language: name }) {
  const language = LANGUAGES[name];
  let count = 0;
  return [...nodesIn(root)]
    .filter((node) => language.functions.test(node.type) && !ancestorOf(node, language.functions))
    .flatMap((outermost) => editsIn(outermost, language, () => `zq${++count}`));
}
