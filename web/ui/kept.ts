// What was typed and not saved. The browser keeps it, so every tab knows of it and a reload loses none.
import { useSyncExternalStore } from 'react';

interface KeptList<Entry> {
  all(): Entry[];
  useAll(): Entry[];
  /** Puts `entry` in the place of `old`. Either may be absent. */
  replace(old: Entry | undefined, entry: Entry | undefined): void;
}

/** What was typed in this tab is its own: no other tab replaces or removes it. `keyOf` names what an entry edits. */
export function keptList<Entry>(name: string, keyOf: (entry: Entry) => string): KeptList<Entry> {
  const read = (storage: Storage): Entry[] => JSON.parse(storage.getItem(name) ?? '[]');
  const write = (storage: Storage, list: Entry[]): void => {
    try {
      storage.setItem(name, JSON.stringify(list));
    } catch {
      // The text is larger than the browser keeps. This tab still has it.
    }
  };
  const without = (list: Entry[], others: Entry[]): Entry[] =>
    list.filter((entry) => others.every((other) => keyOf(other) !== keyOf(entry)));
  let own = read(sessionStorage);
  const merged = (): Entry[] => [...without(read(localStorage), own), ...own];
  let entries = merged();
  const listeners = new Set<() => void>();
  const refresh = (): void => {
    entries = merged();
    for (const listener of listeners) listener();
  };
  const subscribe = (listener: () => void): (() => void) => {
    listeners.add(listener);
    return () => listeners.delete(listener);
  };
  window.addEventListener('storage', ({ key }) => key === name && refresh());
  // Another tab may have taken the place of an entry, which must outlive this one.
  window.addEventListener('pagehide', () => write(localStorage, merged()));
  return {
    all: () => entries,
    useAll: () => useSyncExternalStore(subscribe, () => entries),
    replace(old, entry) {
      const added = entry ? [entry] : [];
      const replaced = old ? [old, ...added] : added;
      own = [...without(own, replaced), ...added];
      write(sessionStorage, own);
      write(localStorage, [...without(read(localStorage), replaced), ...added]);
      refresh();
    },
  };
}
