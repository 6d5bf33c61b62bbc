import { describe, expect, it } from 'vitest';
import { markedComments } from './comments.js';

describe('markedComments', () => {
  it.each([
    'run(x); // mark: why',
    "run('a#b')  # mark: why",
    'run(x); /* MARK: why */',
    '<p>{{ x }}</p> <!-- mark: why -->',
    '{{ x|safe }} {# mark: why #}',
    '<%= x %> <%-- mark: why --%>',
  ])('reads the comment in %s', (line) => {
    expect(markedComments([line], /mark:/i)).toEqual([{ line: 1, target: 1, text: ' why' }]);
  });

  it.each(["run('// mark: why');", 'run("a \\" # mark: why")', 'mark: why', '// see mark: why'])(
    'sees none in %s',
    (line) => {
      expect(markedComments([line], /mark:/i)).toEqual([]);
    },
  );

  it('points a comment on its own line at the next line of code', () => {
    expect(markedComments(['# mark: why', '# and more', '', 'run(x)'], /mark:/)).toMatchObject([{ target: 4 }]);
  });
});
