/**
 * What the engine itself can do to a value. Rules map each language's standard library onto these. The receiver is the
 * object of a method, or the first argument of a function.
 */
export const OPERATIONS = [
  // Making containers. With an argument, from its items or entries.
  'new_list',
  'new_map',
  /** A set, a heap or anything else that does not keep its items' order. */
  'new_set',
  /** A new list, in any order, of the operands, their items, and what functions among them give. */
  'mixed',
  /** A new list of the receiver's items, in any order. Some may be missing. */
  'some_items',
  /** `mixed` of a list, and a copy of anything else. */
  'rearranged',
  /** A map from a list of pairs, and a list that holds a text or a constant. Anything else stays what it is. */
  'to_map',
  'to_list',
  /** An object's fields as a map, through which they can be changed. */
  'fields',
  /** The receiver as a list, for destructuring. */
  'items',
  /** A list of the arguments. */
  'list_of',
  /** A map of the arguments, as key, value, key, value. */
  'map_of',
  /** A shallow copy. */
  'copy',
  'deep_copy',
  /** `(start, end?)`: a part of a list that shares its items with the whole, or a slice of anything else. */
  'view',

  // Changing containers. Each gives the receiver, or what it removed.
  'push',
  'unshift',
  /** `(value)` pushes; `(index, value)` inserts. */
  'insert',
  'pop',
  'shift',
  /** `(key or index, value)`. */
  'set',
  /** `(key, value)`: like `set`, giving what was there. */
  'exchange',
  /** `(key, value)`: sets a key that has no value, and gives the value that it has then. */
  'set_default',
  /** By key in a map. In a list, by index if given a number, and otherwise by value. */
  'remove',
  /** By key in a map, and by value in a list. */
  'discard',
  /** By key or index. The other items stay where they are. */
  'unset',
  /** Removes any one item. */
  'take',
  'clear',
  /** Adds the items or fields of the arguments. */
  'merge',
  /** Forgets the order of a list's items. */
  'shuffle',
  /** The same, and any item may become an argument, or an item of one. */
  'mix',
  /** `(items)`: Go's `append`, which may write to the receiver's own array. */
  'appended',
  /** `(result)`: gives the result of an operator such as `+=`. A list or a map takes it as its own content. */
  'in_place',
  /** Adds to a list, or to a text and all that share it. */
  'grow',

  // Reading containers.
  /** `(key or index, default?)`. */
  'get',
  /** A new map of the fields that the arguments name, by themselves or as keywords. */
  'pick',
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
  /** Like `contains`, giving a position, or -1 where there is none. */
  'index_of',
  /** The same, with false where there is none. */
  'position_of',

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
  /** `replace`, where text that is sought is a regular expression. A compiled one may be the receiver. */
  'replace_pattern',
  'to_text',
  /** Adds constant text to the page that the function writes piece by piece. */
  'write',
  'to_number',
  /** `(amount)`: PHP's `++` and `--`, which leave a text that is no number a text. */
  'step',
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
  /** What the receiver holds, if it is a promise. */
  'awaited',
  /** `(name)`: may call the receiver's method of that name. With an argument named `on`, the receiver is the name. */
  'reflect',
  /** `(name)`: a method or a field of a class as a function, which takes the object first. */
  'method_named',
  'field_named',
  /** Calls the receiver with the arguments. */
  'invoke',
  /** The same, as a task that may run at any later time. */
  'invoke_later',
  /** The receiver with its first arguments, and any named ones, given. */
  'partial',
  /** The receiver, which takes a callback last, as a function that gives what that callback gets. */
  'promisified',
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
  /** `(position, is the status, is the last)`: one of those. A library's one value stands for each but the status. */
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

  // Values and the places that hold them.
  /** A copy of a struct, even through a pointer. */
  'copy_value',
  /** The receiver, which is not copied from now on. */
  'pointer_to',
  /** The receiver, as a default that a build or a deployment may replace. */
  'as_default',
  /** The receiver, which stands for its copies too, or is frozen: a write to it erases nothing. */
  'shared',
  /** `(value)`: stores it where the receiver points, if that is an address. Gives what its variable holds then. */
  'replaced',
  /** `(name)`: a field, or its address where the receiver is one. */
  'part',
  /** The receiver inside an option or an interface, where `false` is not nothing. */
  'wrapped',
  /** The receiver, with no constant of it believed. */
  'roughly',
  /** `(name, ...arguments)`: calls the method if the receiver is one of the project's objects that has it. */
  'call_own',
  /** A character from its code. Input that was made a number is text again. */
  'from_code',
] as const;

export type Operation = (typeof OPERATIONS)[number];
