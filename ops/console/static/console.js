// Tells the server the viewer's language and time zone. Pages are made there, and work without this.

const YEAR_S = 365 * 24 * 3600;

/**
 * @param {string} name
 * @param {string} value
 * @returns {boolean} whether the cookie now says something new
 */
function remember(name, value) {
  const pair = `${name}=${encodeURIComponent(value)}`;
  const isKept = () => document.cookie.split("; ").includes(pair);
  if (isKept()) return false;
  document.cookie = `${pair}; path=/console; max-age=${YEAR_S}; samesite=lax`;
  return isKept();
}

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const showsTimes = document.querySelector("footer") !== null;
if (remember("sagwan_zone", zone) && showsTimes && document.documentElement.dataset.zone !== zone) {
  location.reload();
}

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement)) return;
  if (target.dataset.language && remember("sagwan_language", target.dataset.language)) {
    location.reload();
  }
  if ("back" in target.dataset) history.back();
});
