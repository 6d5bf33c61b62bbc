import { type ReactNode, useState } from 'react';
import { count } from '../format';

const PAGE = 100;

/** A list whose items differ in height, a hundred at a time. */
export function Entries<Item>({
  items,
  children,
}: {
  items: readonly Item[];
  children(item: Item): ReactNode;
}): ReactNode {
  const [shown, setShown] = useState(PAGE);
  return (
    <>
      {[...items.slice(0, shown).entries()].map(([place, item]) => (
        <div key={place} className="entry">
          {children(item)}
        </div>
      ))}
      {items.length > shown && (
        <button type="button" onClick={() => setShown(shown + PAGE)}>
          Show more ({count(items.length - shown)} left)
        </button>
      )}
    </>
  );
}
