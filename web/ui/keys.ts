/** Whether a key is the page's to use: it is not part of a shortcut, and nobody is typing. */
export function isCommand(event: KeyboardEvent): boolean {
  const isTyping = event.target instanceof Element && event.target.matches('input, textarea, select');
  return !(isTyping || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey);
}

/** A key leads to the control whose `data-key` it is, and Escape leads out of a field. No key changes anything. */
export function followKeys(): void {
  window.addEventListener('keydown', (event) => {
    if (event.key === 'Escape' && event.target instanceof HTMLElement) event.target.blur();
    const control = isCommand(event) && document.querySelector<HTMLElement>(`[data-key="${CSS.escape(event.key)}"]`);
    if (!control) return;
    event.preventDefault();
    control.focus();
  });
}
