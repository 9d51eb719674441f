/** What this browser remembers of who plays in it. */

import { guestSecret } from "/sdk/index.js";
import { forget, recall, remember, storage } from "./screens/storage.js";

/** @import { Client } from "/sdk/index.js" */

const PARTINGS = /** @type {const} */ (["loggedOut", "unlinked", "erased", "accountGone"]);

/** @typedef {typeof PARTINGS[number]} Parting Why the device does not log in by itself. */

/** It is kept, or a reload would undo a logout. @param {Parting} parting */
export const noteParting = (parting) => remember("parting", parting);

export const lastParting = () => PARTINGS.find((parting) => parting === recall("parting"));

export const forgetParting = () => forget("parting");

/** @param {string} playerId */
export const notePlayer = (playerId) => remember("player", playerId);

export const forgetPlayer = () => forget("player");

/**
 * Notes who has logged in. A device whose account was erased, or that was removed from it, logs in
 * as a new guest with no error, and then this is false.
 * @param {Client} client
 */
export function keptItsAccount({ playerId, heroes }) {
  if ((recall("player") ?? playerId) !== playerId && !heroes.size) return false;
  notePlayer(playerId);
  return true;
}

/** The old secret is lost, and with it this device's way into its account. */
export function replaceSecret() {
  guestSecret({ ...storage, getItem: () => null });
}
