export interface Filter {
  name: string;
  args: string[];
}

/** JavaScript whose value the analysis cannot know. Tests are replaced by it: a page has variables that we never see. */
export const UNDECIDABLE = '__undecidable()';

/** Marks text as markup, so that it is written as it is. */
const TRUSTING = /^(safe|safeseq|raw)$/;
/** Escapes, unless the text is already marked. */
const ESCAPING = /^(e|escape|linebreaks|linebreaksbr|urlize|nl2br|xmlattr)$/;
/** Gives something that cannot hold markup, whether or not the text was marked. */
const NEUTRALISING =
  /^(force_?escape|escapejs|tojson|json_script|url_?encode|iriencode|slugify|slug|bleach|clean|sanitize\w*|purify|length|count|wordcount|int|float|round|abs|sum|floatformat|number_format|intcomma|filesizeformat|date|time|timesince|timeuntil|yesno|pluralize)$/;
/** Gives its argument, or text with its argument in it. */
const MIXING = /^(default|d|default_if_none|add|format|replace|join)$/;

export function applyFilters(value: string, filters: Filter[]): string {
  const lastNeutralising = filters.findLastIndex(({ name }) => NEUTRALISING.test(name));
  return filters.reduce((code, { name, args }, position) => {
    if (name === 'tojson') return `__script_json(${code})`;
    if (name === 'escapejs' || (ESCAPING.test(name) && /^["']js["']$/.test(args[0] ?? '')))
      return `__script_text(${code})`;
    if (TRUSTING.test(name)) return position < lastNeutralising ? code : `__escape(__raw_output(${code}))`;
    if (ESCAPING.test(name) || NEUTRALISING.test(name)) return `__escape(${code})`;
    // Jinja's also decodes entities, and Django does not promise that its own leaves no tag.
    if (name === 'striptags') return `${UNDECIDABLE.slice(0, -1)}__escape(${code}))`;
    if (name === 'dictsort') return args.length === 0 ? `Object.entries(${code})` : code;
    return MIXING.test(name) && args.length > 0 ? `(${UNDECIDABLE} ? ${code} : ${args.join(' + ')})` : code;
  }, value);
}
