/** Whether a key is the page's to use: it is not part of a shortcut, and nobody is typing. */
export function isCommand(event: KeyboardEvent): boolean {
  const isTyping = event.target instanceof Element && event.target.matches('input, textarea, select');
  return !(isTyping || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey);
}

/** A key leads to the control whose `data-key` it is, and Escape leads out of a field. No key changes anything. */
export function followKeys(): void {
  window.addEventListener('keydown', (event) => {
    const { key, target } = event;
    const isFilter = target instanceof HTMLInputElement && target.type === 'search';
    if (target instanceof HTMLElement && !event.isComposing && (key === 'Escape' || (key === 'Enter' && isFilter))) {
      // The browser would empty the filter.
      if (isFilter) event.preventDefault();
      target.blur();
    }
    const control = isCommand(event) && document.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`);
    if (!control) return;
    event.preventDefault();
    control.focus();
  });
}
