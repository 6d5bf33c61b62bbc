/** What a sanitiser or a guard can establish about text. `flow/defences/` says where each is enough. */
export const PROPERTIES = [
  /** HTML with no script in it. */
  'markup',
  /** A whole literal of the program's own language and of JavaScript, with its own quotes. */
  'literal',
  /** JSON, in a language that may read it otherwise, as PHP and Ruby run code between double quotes. */
  'json',
  /** The whole value of an XML attribute, with its own quotes. */
  'attribute_value',
  /** It has no `</`, so it cannot end a script element. */
  'script_safe',
  /** Backslashes and this kind of quote are escaped with a backslash. */
  'single_escaped',
  'double_escaped',
  /** Whether a single quote becomes an entity depends on a version that is not known. */
  'quotes_by_version',
  /** A whole SQL string or name, with its own quotes. */
  'sql_literal',
  /** Escaped by a database's own driver, for use between single quotes. */
  'sql_escaped',
  /** Its single quotes are doubled. */
  'sql_doubled',
  /** One word of a POSIX shell, quoted or escaped as it needs. */
  'shell_word',
  /** It has no folder in it, but may be `..`. */
  'file_name',
  'no_dot_dot',
  'not_absolute',
  /** A path that lies under a folder of the program's choice. */
  'in_folder',
  /** An address on this site, or on a host of the program's choice. */
  'own_host',
  /** It starts with a slash or a scheme, so it cannot lengthen a host that stands before it. */
  'rooted',
  /** An address whose scheme runs no script. */
  'web_address',
  /** It is no object with an operator of a document database among its keys. */
  'no_operators',
] as const;

export type Property = (typeof PROPERTIES)[number];

/** The characters for which it matters whether they become entities. The space stands for all white space. */
export const ENTITY_CHARACTERS = '<>&"\' ';
