/** The choice between a public room and a private one. */

import { button, h, openDialog } from "./dom.js";
import { icon } from "./icons.js";
import { say } from "./words.js";

/** @import { RoomView } from "/sdk/protocol.js" */
/** @import { Game } from "../game.js" */

/** @type {(game: Game, heroId: string, mode: RoomView["mode"]) => void} */
export function askForRoom(game, heroId, mode) {
  const kinds = /** @type {const} */ (["publicRoom", "privateRoom"]).map((kind) => {
    const options = { private: kind === "privateRoom" };
    const open = () => {
      dialog.close();
      void game.attempt((once) => game.client.createRoom(heroId, mode, { ...options, ...once }));
    };
    const title = h("b", {}, icon(options.private ? "lock" : "figure"), say(kind));
    return button([title, h("small", {}, say(`${kind}About`))], open, {
      class: "option",
      name: kind,
    });
  });
  const cancel = button(say("cancel"), () => dialog.close());
  const dialog = openDialog(
    "question",
    h("h2", {}, `${say("newRoom")} · ${say(mode)}`),
    ...kinds,
    h("footer", {}, cancel),
  );
}
