// Templates whose language is not a programming language that we parse are translated to JavaScript. Only what decides
// where a value goes needs translating: outputs, loops, assignments and includes.

/** A piece of JavaScript that stands for the template's text at this offset. It must hold no more line breaks than that text. */
export interface Fragment {
  offset: number;
  code: string;
}

export interface Dialect {
  /** Whether the file is written in it. Several may hold for one file: a Jinja page can have scripts too. */
  applies(path: string, text: string): boolean;
  /** Complete statements, or the opening and closing of blocks. They call the names in `TEMPLATE_CALLS`. */
  fragments(text: string, path: string): Fragment[];
}
