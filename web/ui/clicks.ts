// A click does only what was meant. It was aimed at what the page showed a moment before, so what is new does not take it.
import { useEffect, useState } from 'react';

/** Longer than the gap within a double click. */
const SETTLE_MS = 500;

const buttons = new Set<() => void>();

/** Drops the second click of a double click, and the repeats of a key that is held, wherever they land. */
export function dropRepeats(): void {
  const drop = (event: UIEvent): void => {
    const target = event.target instanceof Element ? event.target : undefined;
    if (target?.closest('[data-repeats], textarea')) return;
    if (event.type === 'click' && !target?.closest('a, button, tr')) return;
    event.preventDefault();
    event.stopPropagation();
  };
  window.addEventListener('click', (event) => event.detail > 1 && drop(event), true);
  window.addEventListener('keydown', (event) => event.repeat && event.key === 'Enter' && drop(event), true);
}

/** After any action the page may move, and so every button waits again. So they do while someone keeps clicking. */
export function unsettle(): void {
  for (const wait of buttons) wait();
}

/** False until a button has stood for `delay` on a page at rest. */
export function useSettled(delay = SETTLE_MS): boolean {
  const [isSettled, setSettled] = useState(false);
  useEffect(() => {
    let timer: number | undefined;
    const wait = (): void => {
      setSettled(false);
      clearTimeout(timer);
      timer = window.setTimeout(() => setSettled(true), delay);
    };
    wait();
    buttons.add(wait);
    return () => {
      buttons.delete(wait);
      clearTimeout(timer);
    };
  }, [delay]);
  return isSettled;
}
