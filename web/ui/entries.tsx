import { type ReactNode, useState } from 'react';
import { count } from '../format';

const PAGE = 100;

/** A list whose items differ in height, a hundred at a time. */
export function Entries<Item>({
  items,
  keyOf,
  children,
}: {
  items: readonly Item[];
  /** Needed where items have buttons, so that none passes from one item to another. */
  keyOf?(item: Item): string;
  children(item: Item): ReactNode;
}): ReactNode {
  const [shown, setShown] = useState(PAGE);
  return (
    <>
      {[...items.slice(0, shown).entries()].map(([place, item]) => (
        <div key={keyOf?.(item) ?? place} className="entry">
          {children(item)}
        </div>
      ))}
      {items.length > shown && (
        <button type="button" data-repeats onClick={() => setShown(shown + PAGE)}>
          Show more ({count(items.length - shown)} left)
        </button>
      )}
    </>
  );
}
