/** Runs before the page does, since a notice may come and go before a slow test can look. */

globalThis.noticed = [];
new MutationObserver((changes) => {
  for (const { target, addedNodes } of changes) {
    if (!target.closest?.("#notices")) continue;
    globalThis.noticed.push(...[...addedNodes].map((notice) => notice.textContent));
  }
}).observe(document, { childList: true, subtree: true });
