/**
 * What the engine itself can do to a value. Rules map each language's standard library onto these. The receiver is the
 * object of a method, or the first argument of a function.
 */
export const OPERATIONS = [
  // Making containers. With an argument, from its items or entries.
  'new_list',
  'new_map',
  /** A list of the arguments. */
  'list_of',
  /** A map of the arguments, as key, value, key, value. */
  'map_of',
  /** A shallow copy. */
  'copy',

  // Changing containers. Each gives the receiver, or what it removed.
  'push',
  'unshift',
  /** `(value)` pushes; `(index, value)` inserts. */
  'insert',
  'pop',
  'shift',
  /** `(key or index, value)`. */
  'set',
  /** By key in a map. In a list, by index if given a number, and otherwise by value. */
  'remove',
  'clear',
  /** Adds the items or fields of the arguments. */
  'merge',
  /** Forgets the order of a list's items. */
  'shuffle',

  // Reading containers.
  /** `(key or index, default?)`. */
  'get',
  /** Any one item. */
  'element',
  'first',
  'last',
  /** `(start, end?)`, of a list or of text. */
  'slice',
  'keys',
  'values',
  /** A list of `[key, value]` pairs. */
  'entries',
  'length',
  /** An item of a list, a key of a map, or a part of text. As a guard it is an allow-list, or a ban on `..`. */
  'contains',
  /** `contains`, with the container as the second argument. */
  'contained_in',
  /** Like `contains`, giving a position, or -1 or false where there is none. */
  'index_of',

  // Callbacks, which get `(item, key)`.
  'each',
  /** Whether the callback is true of any item, or of all, and the position of the first. */
  'any',
  'all',
  'find_index',
  'map',
  /** `map`, where results are flattened or dropped. */
  'flat_map',
  'filter',
  'find',
  'reduce',

  // Text.
  /** The receiver and the arguments as one text. */
  'concat',
  /** Adds text to a builder, and gives the builder. */
  'append',
  /** A list and a separator, in either order. */
  'join',
  'split',
  /** The receiver is a format with `%s` or `{}` places. */
  'format',
  'replace',
  /** Only the first match, unless the pattern has the flag `g`. */
  'replace_first',
  'to_text',
  'to_number',
  'upper',
  'lower',
  'trim',
  'equals',
  'starts_with',
  'ends_with',
  /** A regular expression from the receiver and its flags, which `matches` can read later. */
  'pattern',
  /** The receiver is a pattern, and the argument text. An anchored pattern of harmless characters is a guard. */
  'matches',
  /** The same, anchored at the start, or at both ends, whether or not the pattern says so. */
  'matches_start',
  'matches_whole',
  /** The receiver is text, and the argument a pattern. */
  'matched_by',
  'matched_whole_by',

  // Functions and objects.
  /** The receiver itself. */
  'identity',
  /** Calls the receiver with the arguments. */
  'invoke',
  /** The same, as a task that may run at any later time. */
  'invoke_later',
  /** The receiver with its first arguments, and any named ones, given. */
  'partial',
  /** No model: overrides a wider rule. */
  'unknown',
  /** `(this, ...arguments)`, `(this, list)` and `(this, ...first arguments)`, as in JavaScript. */
  'call',
  'apply',
  'bind',
  /** `(name, default?)`: like `get`, and also finds methods. */
  'get_member',
  /** A promise is its value. This runs an executor `(resolve, reject)`. */
  'promise',
  /** A promise that is rejected with the receiver. */
  'reject',
  'then',
  'catch',
  /** Never returns. */
  'exit',
  /** Runs the named file in the current scope, as PHP does. */
  'include',
  /** The module with the receiver for a name. */
  'import',
  /** The value of a key in the project's `.properties` files: `(key, default?)`. */
  'setting',

  // Several results, and whole scopes.
  /** What a function with several results returns. */
  'results',
  /** `(position, is the status)`: one of those. A library's single value stands for each result but the status. */
  'result',
  /** An error made from a format and its values. It is never null, so it tells a failing return from a passing one. */
  'failure',
  /** The variables of this function, or of the running script, as an object. */
  'locals',
  'globals',
  /** Makes a variable of each entry of a map. */
  'extract',
  /** A new array from the arguments: items are appended, and entries replace earlier ones. */
  'combine',
] as const;

export type Operation = (typeof OPERATIONS)[number];
