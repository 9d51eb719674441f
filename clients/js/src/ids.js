/** Ids need only be unique for one player, and are no secret, so `Math.random` will do. */

/**
 * 24 hex digits: 11 for the ms since 1970, then 13 random ones. Ids that rise are cheaper for a
 * server to store.
 */
export function newCommandId() {
  return hex(Date.now(), 11) + randomId();
}

export function randomId() {
  return hex(Math.floor(Math.random() * 16 ** 13), 13);
}

/**
 * @param {number} value
 * @param {number} digits
 */
function hex(value, digits) {
  return value.toString(16).padStart(digits, "0");
}
