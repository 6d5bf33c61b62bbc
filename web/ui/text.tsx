import { Fragment, type ReactNode, useEffect, useRef, useState } from 'react';
import { count, escaped, visible } from '../format';
import limits from '../limits.json';
import { shownArguments } from './arguments';

/** Where a quote stands, whatever its spacing. A shortened quote is found by its longest part. */
export function locate(text: string, quote = ''): [start: number, end: number] | undefined {
  const [part = ''] = quote
    .split('…')
    .map((piece) => piece.trim())
    .sort((left, right) => right.length - left.length);
  if (part === '') return undefined;
  const found = new RegExp(escaped(part.slice(0, 2000)).replace(/\s+/g, '\\s+')).exec(text);
  return found ? [found.index, found.index + found[0].length] : undefined;
}

/** Foreign text, as text. `quote` is marked and brought into view. A long text is shown a page at a time. */
export function Text({ text, quote }: { text: string; quote?: string }): ReactNode {
  const [pages, setPages] = useState(1);
  const mark = useRef<HTMLElement>(null);
  const [start, end] = locate(text, quote) ?? [0, 0];
  useEffect(() => {
    if (end > 0) mark.current?.scrollIntoView({ block: 'nearest' });
  }, [end]);
  const from = Math.max(0, start - pages * limits.textCharacters);
  const to = end + pages * limits.textCharacters;
  const hidden = from + Math.max(0, text.length - to);
  return (
    <pre className="text">
      {visible(text.slice(from, start))}
      {end > 0 && <mark ref={mark}>{visible(text.slice(start, end))}</mark>}
      {visible(text.slice(end, to))}
      {hidden > 0 && (
        <button type="button" onClick={() => setPages(pages * 4)}>
          Show more ({count(hidden)} characters hidden)
        </button>
      )}
    </pre>
  );
}

/** A path that wraps after a slash, and not inside its name or its line number. */
export function Breakable({ text }: { text: string }): ReactNode {
  return [
    ...visible(text)
      .split(/(?<=\/)/)
      .entries(),
  ].map(([place, part]) => (
    <Fragment key={place}>
      {part}
      <wbr />
    </Fragment>
  ));
}

/** Advice of our own, in which backticks mark code. */
export function Advice({ text }: { text: string }): ReactNode {
  return [
    ...visible(text)
      .split(/`([^`]+)`/)
      .entries(),
  ].map(([place, part]) => (place % 2 === 1 ? <code key={place}>{part}</code> : part));
}

/** Lines that start with + or -. */
export function Difference({ lines }: { lines: string[] }): ReactNode {
  const toneOf = (line: string): string | undefined => ({ '+': 'plus', '-': 'minus' })[line[0] ?? ''];
  return (
    <pre className="text">
      {[...lines.entries()].map(([place, line]) => (
        <div key={place} className={toneOf(line)}>
          {visible(line) || ' '}
        </div>
      ))}
    </pre>
  );
}

/** A call's arguments, all of them. */
export function Arguments({ value }: { value: unknown }): ReactNode {
  return (
    <dl className="arguments">
      {shownArguments(value).map(({ path, text, isJson }) => (
        <Fragment key={path}>
          <dt className="mono muted">{visible(path)}</dt>
          <dd>{isJson ? <code>{visible(text)}</code> : <Text text={text} />}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
