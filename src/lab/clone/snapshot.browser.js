// Evaluated in a rendered page, in a world apart from its scripts. Its value is the page's address and markup.
(() => {
  const rulesOf = (sheet) => Array.from(sheet.cssRules, (rule) => rule.cssText).join('\n');
  const shadowRoots = [];
  const freeze = (root) => {
    for (const element of root.querySelectorAll('*')) {
      // Rules that a script inserted are in no text node.
      if (element.localName === 'style' && element.sheet && element.textContent.trim() === '') {
        element.textContent = rulesOf(element.sheet);
      }
      if (element.shadowRoot) {
        shadowRoots.push(element.shadowRoot);
        freeze(element.shadowRoot);
      }
    }
    for (const sheet of root.adoptedStyleSheets) {
      const style = document.createElement('style');
      style.textContent = rulesOf(sheet);
      (root.head ?? root).append(style);
    }
  };
  freeze(document);
  const root = document.documentElement;
  const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : '';
  const opening = root.cloneNode(false).outerHTML.replace(/<\/html>$/, '');
  return { url: location.href, text: doctype + opening + (root.getHTML?.({ shadowRoots }) ?? root.innerHTML) };
})();
