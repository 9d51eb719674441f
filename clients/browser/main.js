/** Logs in as this browser's guest, and starts the game. */

import { Client, guestSecret, SagwanError } from "/sdk/index.js";
import { Game, part, showStop } from "./game.js";
import { h } from "./screens/dom.js";
import { storage } from "./screens/storage.js";
import { locale, say } from "./screens/words.js";

async function start() {
  // A client whose `connect` has timed out has ended, so each attempt makes its own.
  const client = new Client(location.origin, {
    deviceId: guestSecret(storage),
    locale: locale(),
    storage,
  });
  try {
    const catalog = await client.catalog();
    await client.connect();
    new Game(client, catalog);
  } catch (error) {
    if (!(error instanceof SagwanError)) throw error;
    if (error.code !== "TIMED_OUT") return showStop(error.message);
    part("menu").replaceChildren(h("p", { class: "waiting" }, say("unreachable")));
    void start();
  }
}

await start();
