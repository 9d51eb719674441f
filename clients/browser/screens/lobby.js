/** A room before its match, and after it: who is there, how it ended, and what to play next. */

import { button, h } from "./dom.js";
import { controlsHelp } from "./help.js";
import { isPlayable, SEATS } from "./home.js";
import { classOf, icon, portrait } from "./icons.js";
import { kickButton } from "./kicks.js";
import { nameTag } from "./names.js";
import { rankOf } from "./profile.js";
import { say } from "./words.js";

/** @import { Match, RoomView, SeatView } from "/sdk/protocol.js" */
/** @import { Game } from "../game.js" */
/** @typedef {{match: Match, xp: number, death: string, played: boolean}} Result */

/** @type {(game: Game, room: RoomView, result: Result | null) => HTMLElement} */
export function lobby(game, room, result) {
  if (!isPlayable(room)) {
    const footer = h("footer", {}, leaveButton(game, room));
    return h("section", { class: "panel lobby" }, h("p", {}, say("otherMode")), footer);
  }
  // Whoever came between matches has neither won nor lost the last one.
  const outcome = result?.played ? result.match.outcome : null;
  const startsItself =
    SEATS[room.mode] > 1 && room.players.some((one) => one.quick && one.connected);
  const seats = Array.from({ length: SEATS[room.mode] }, (_, n) =>
    seat(game, room, room.players[n]),
  );
  return h(
    "section",
    { class: `panel lobby ${outcome ?? ""}` },
    h("h1", {}, say(outcome ?? room.mode)),
    !!result?.death && h("p", { class: "death" }, result.death),
    !!result?.xp && h("p", { class: "earned" }, say("earned", { n: result.xp })),
    !!room.private && h("p", { class: "private" }, icon("lock"), say("roomIsPrivate")),
    seats.length > 1 && h("p", { class: "code" }, say("shareCode"), h("b", {}, room.code)),
    h("ul", { class: "seats" }, seats),
    startsItself && h("p", { class: "soon", role: "status" }, say("startsItself")),
    !outcome && controlsHelp(room.mode),
    ...choices(game, room, result, startsItself),
  );
}

/** @type {(game: Game, room: RoomView, seat: SeatView | undefined) => HTMLElement} */
function seat(game, room, taken) {
  const { catalog } = game;
  if (!taken) return h("li", { class: "free" }, say("freeSeat"));
  const { character, connected, playerId } = taken;
  return h(
    "li",
    { class: connected ? "" : "away" },
    portrait(classOf(catalog, character), character.tier),
    nameTag(character.name),
    h("small", {}, connected ? rankOf(catalog, character) : say("away")),
    playerId === room.hostId && SEATS[room.mode] > 1 && h("em", {}, say("host")),
    kickButton(game, room, taken),
  );
}

/** @type {(game: Game, room: RoomView) => HTMLElement} */
function leaveButton(game, room) {
  return button(say("leave"), () => game.attempt((once) => game.client.leaveRoom(room.id, once)));
}

/** @type {(game: Game, room: RoomView, result: Result | null, startsItself: boolean) => HTMLElement[]} */
function choices(game, room, result, startsItself) {
  const last = result?.match;
  const { client, catalog } = game;
  const leave = leaveButton(game, room);
  if (room.hostId !== client.playerId)
    return [h("footer", {}, !startsItself && h("p", {}, say("waitForHost")), leave)];
  const start = (options = {}) =>
    game.attempt((once) => client.startMatch(room.id, { ...options, ...once }));
  const { phases } = catalog.boss;
  const lair = last?.progress.type === "boss" ? last.progress : null;
  const retries = lair && lair.reached <= phases.length && (!lair.practice || lair.reached > 1);
  const label = retries
    ? say("retryPhase", { n: lair.reached })
    : say(last && !lair?.practice ? "again" : "start");
  const main = h(
    "footer",
    {},
    button(label, start, { class: "primary", name: "start", "data-key": "Enter" }),
    leave,
  );
  if (room.mode !== "boss") return [main];
  const practices = phases.map((_, n) =>
    button(say("phase", { n: n + 1 }), () => start({ phase: n + 1, practice: true })),
  );
  return [main, h("p", { class: "practice" }, h("span", {}, say("practiceAbout")), practices)];
}
