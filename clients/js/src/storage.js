/** What outlives a page: the guest's secret, and an advancement that was never answered. */

/** @typedef {Pick<Storage, "getItem" | "setItem" | "removeItem">} Store */
/** @typedef {{ id: string, heroId: string, advancedClass: string, requestTime: number }} Intent */

const SECRET_KEY = "sagwan.deviceId";
const INTENT_LIFETIME_MS = 60_000;

/**
 * This device's `deviceId`, made on first use. Whoever has it is the player.
 * @param {Store} storage
 */
export function guestSecret(storage) {
  const kept = storage.getItem(SECRET_KEY);
  if (kept) return kept;
  const secret = globalThis.crypto ? newSecret() : newSecretInNode18();
  storage.setItem(SECRET_KEY, secret);
  return secret;
}

function newSecret() {
  const bytes = crypto.getRandomValues(new Uint8Array(24));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Node 18 has no global `crypto`, and an import of `node:crypto` would break browsers and bundlers. But
 * it ends each object URL with a `crypto.randomUUID()`.
 */
function newSecretInNode18() {
  const url = URL.createObjectURL(new Blob([]));
  URL.revokeObjectURL(url);
  return url.slice(-36);
}

/** One player's unanswered advancement. A storage that is full or broken costs only the reminder. */
export class Intents {
  #storage;
  #key;

  /**
   * @param {Store | undefined} storage
   * @param {string} playerId
   */
  constructor(storage, playerId) {
    this.#storage = storage;
    this.#key = `sagwan.pendingAdvancement.${playerId}`;
  }

  /** @param {Omit<Intent, "requestTime">} intent */
  save(intent) {
    const text = JSON.stringify({ ...intent, requestTime: Date.now() });
    attempt(() => this.#storage?.setItem(this.#key, text));
  }

  /** @param {string} id Only that request is cleared, not a later one. */
  settle(id) {
    if (this.#read()?.id === id) this.#clear();
  }

  take() {
    const intent = this.#read();
    this.#clear();
    return intent && Date.now() - intent.requestTime < INTENT_LIFETIME_MS ? intent : null;
  }

  /** @returns {Intent | null | undefined} */
  #read() {
    return attempt(() => JSON.parse(this.#storage?.getItem(this.#key) ?? "null"));
  }

  #clear() {
    attempt(() => this.#storage?.removeItem(this.#key));
  }
}

/**
 * @template T
 * @param {() => T} action
 */
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}
