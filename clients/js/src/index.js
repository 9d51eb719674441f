/** The Sagwan client, for browsers and Node. The wire's types are in `./protocol`. */

export { Client } from "./client.js";
export { SagwanError } from "./errors.js";
export { hasStatus, placeOf } from "./fold/fight.js";
export { EMPTY_VIEW, foldView, isPaused } from "./fold/view.js";
export { newCommandId } from "./ids.js";
export { guestSecret } from "./storage.js";

/** @typedef {import("./protocol.js").LeaderboardEntry} LeaderboardEntry */
/** @typedef {import("./client.js").LeaderboardOptions} LeaderboardOptions */
/** @typedef {import("./client.js").LeaderboardPage} LeaderboardPage */
/** @typedef {import("./client.js").MatchPage} MatchPage */
/** @typedef {import("./client.js").Mode} Mode */
/** @typedef {import("./client.js").Once} Once */
/** @typedef {import("./client.js").Options} Options */
/** @typedef {import("./client.js").PendingAdvancement} PendingAdvancement */
/** @typedef {import("./fold/view.js").View} View */
/** @typedef {import("./news.js").Topics} Topics */
