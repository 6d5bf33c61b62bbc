// What was typed and not saved. The browser keeps it, so every tab knows of it and a reload loses none.
import { useSyncExternalStore } from 'react';

interface KeptList<Entry> {
  all(): Entry[];
  useAll(): Entry[];
  /** Puts `entry` in the place of `old`. Either may be absent. */
  replace(old: Entry | undefined, entry: Entry | undefined): void;
}

export function keptList<Entry>(name: string): KeptList<Entry> {
  const read = (): Entry[] => JSON.parse(localStorage.getItem(name) ?? '[]');
  const listeners = new Set<() => void>();
  let entries = read();
  const adopt = (latest: Entry[]): void => {
    entries = latest;
    for (const listener of listeners) listener();
  };
  const subscribe = (listener: () => void): (() => void) => {
    listeners.add(listener);
    return () => listeners.delete(listener);
  };
  window.addEventListener('storage', ({ key }) => key === name && adopt(read()));
  return {
    all: () => entries,
    useAll: () => useSyncExternalStore(subscribe, () => entries),
    replace(old, entry) {
      adopt([...entries.filter((other) => other !== old), ...(entry ? [entry] : [])]);
      try {
        localStorage.setItem(name, JSON.stringify(entries));
      } catch {
        // The text is larger than the browser keeps. This tab still has it.
      }
    },
  };
}
