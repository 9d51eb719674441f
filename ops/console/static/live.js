// Keeps the list of rooms fresh while it can be seen, and says so when it is not.

const EVERY_MS = 2000;
const PATIENCE_MS = 15_000;

/** @returns {Promise<HTMLElement | null>} */
async function fetchRooms() {
  try {
    const reply = await fetch(location.href, { signal: AbortSignal.timeout(PATIENCE_MS) });
    return new DOMParser().parseFromString(await reply.text(), "text/html").getElementById("live");
  } catch {
    return null;
  }
}

async function refresh() {
  if (!document.hidden) {
    const fresh = await fetchRooms();
    if (fresh) document.getElementById("live")?.replaceWith(fresh);
    document.getElementById("stale")?.toggleAttribute("hidden", fresh !== null);
  }
  setTimeout(refresh, EVERY_MS);
}

setTimeout(refresh, EVERY_MS);
