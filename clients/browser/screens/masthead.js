/** What the top of the page has even when the game has stopped. */

import { button, h } from "./dom.js";
import { say, switchLocale } from "./words.js";

export const brand = () =>
  h(
    "div",
    { class: "brand" },
    h("img", { src: "/play/seal.svg", alt: "" }),
    h("b", {}, say("title")),
    h("small", {}, say("tagline")),
  );

/** @param {() => unknown} redraw */
export const languageButton = (redraw) =>
  button(say("otherLanguage"), () => [switchLocale(), redraw()], { name: "language" });
