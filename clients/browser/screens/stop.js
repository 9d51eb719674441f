/** The page that says why the game has stopped. It goes on only when the player chooses how. */

import { forgetParting, forgetPlayer, noteParting, replaceSecret } from "../device.js";
import { button, closeDialogs, h, part } from "./dom.js";
import { askFirst } from "./forms.js";
import { brand, languageButton } from "./masthead.js";
import { markLocale, say } from "./words.js";

/** @import { SagwanError } from "/sdk/index.js" */
/** @import { Parting } from "../device.js" */

/** The client has ended for good: another tab has taken over, say. @param {SagwanError} error */
export function showStop({ code, message }) {
  if (code === "LOGGED_OUT") return showParting("loggedOut");
  const reload = () => button(say("playHere"), () => location.reload(), { class: "primary" });
  if (code === "UPGRADE_REQUIRED")
    show(() => page(say("outdated"), say("outdatedAbout"), reload()));
  else show(() => page(message, "", reload()));
}

/** @param {Parting} parting */
export function showParting(parting) {
  noteParting(parting);
  const ways = () =>
    parting === "loggedOut"
      ? [button(say("logInAgain"), logIn, { class: "primary" }), button(say("startAnew"), askToGo)]
      : [button(say("startAnew"), startAnew, { class: "primary" })];
  show(() => page(say(parting), say(`${parting}About`), ...ways()));
}

function logIn() {
  forgetParting();
  location.reload();
}

function startAnew() {
  forgetPlayer();
  logIn();
}

function askToGo() {
  askFirst(say("startAnewAsk"), "startAnewAbout", "startAnew", () => [
    replaceSecret(),
    startAnew(),
  ]);
}

/** @type {(why: string, about: string, ...ways: HTMLElement[]) => HTMLElement} */
const page = (why, about, ...ways) =>
  h(
    "section",
    { class: "panel lobby stop", role: "alert" },
    h("h1", {}, why),
    about && h("p", {}, about),
    h("footer", {}, ways),
  );

/** @param {() => HTMLElement} build */
function show(build) {
  markLocale();
  closeDialogs();
  document.body.classList.remove("fighting");
  part("fight").hidden = true;
  part("bar").replaceChildren(
    brand(),
    languageButton(() => show(build)),
  );
  part("menu").replaceChildren(build());
}
