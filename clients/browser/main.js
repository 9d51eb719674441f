/** Logs in as this browser's guest, and starts the game. */

import { Client, guestSecret, SagwanError } from "/sdk/index.js";
import { keptItsAccount, lastParting } from "./device.js";
import { Game } from "./game.js";
import { h, part } from "./screens/dom.js";
import { showParting, showStop } from "./screens/stop.js";
import { storage } from "./screens/storage.js";
import { locale, say } from "./screens/words.js";

/** The release, as in `pyproject.toml`. A tab that was opened before a deploy still has the old one. */
const VERSION = "0.4.0";

async function start() {
  // A client whose `connect` has timed out has ended, so each attempt makes its own.
  const client = new Client(location.origin, {
    deviceId: guestSecret(storage),
    locale: locale(),
    storage,
    clientVersion: VERSION,
    platform: "web",
  });
  try {
    const catalog = await client.catalog();
    await client.connect();
    if (keptItsAccount(client)) return new Game(client, catalog);
    client.close();
    showParting("accountGone");
  } catch (error) {
    if (!(error instanceof SagwanError)) throw error;
    if (error.code !== "TIMED_OUT") return showStop(error);
    part("menu").replaceChildren(h("p", { class: "waiting" }, say("unreachable")));
    void start();
  }
}

const parting = lastParting();
if (parting) showParting(parting);
else await start();
