/** The replay viewer: the game's own fold and renderer, fed from the log instead of a socket. */

import { Renderer } from "/play/render/renderer.js";
import { listenToKeys } from "/play/replay/keys.js";
import { Player } from "/play/replay/player.js";
import { Tape } from "/play/replay/tape.js";
import { momentsIn, outcomeText } from "./moments.js";
import { byId, MomentList, notify, Party } from "./panels.js";
import { Refused, Source } from "./source.js";
import { clock, locale, say, write } from "./words.js";

/** @import { Catalog } from "/sdk/protocol.js" */
/** @import { Page } from "./source.js" */

const scrubber = /** @type {HTMLInputElement} */ (byId("scrubber"));
const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));

class Viewer {
  #tape = new Tape();
  #moments = new MomentList();
  /** @type {Record<string, string>} */
  #names = {};
  #catalog;
  #renderer;
  #party;
  #player;
  #follow;
  /** The moment that the link names, until the tape reaches it. @type {number | null} */
  #wanted;
  #frameAt = 0;
  /** Whether a paused picture has to be drawn again. */
  #stale = true;

  /**
   * @param {Catalog} catalog
   * @param {URLSearchParams} link
   */
  constructor(catalog, link) {
    this.#catalog = catalog;
    this.#renderer = new Renderer(canvas, catalog);
    this.#party = new Party(catalog);
    this.#player = new Player(
      this.#tape,
      (commit, view, before) => this.#renderer.show(commit, view, before),
      () => this.#renderer.reset(),
    );
    this.#follow = link.get("hero");
    this.#wanted = Number(link.get("t")) || 0;
    this.#player.playing = !link.has("t");
    this.#player.speed = Number(speed.value);
    this.#listen();
    requestAnimationFrame((now) => this.#frame(now));
  }

  /** @param {Page} page */
  take({ commits, names, status }) {
    for (const commit of commits) {
      for (const event of commit.events) {
        if (event.type !== "Spawned" || event.team !== "heroes") continue;
        this.#names[event.body] = names[event.body] ?? event.body;
        this.#party.add(event.body, this.#names[event.body], () => this.#lookAt(event.body));
      }
      this.#tape.append(commit, (...step) => this.#note(...step));
    }
    const { t: lengthMs, match } = this.#tape.last;
    this.#player.growing = status === "more" || status === "running";
    this.#moments.spreadOver(lengthMs);
    scrubber.max = String(lengthMs);
    write(byId("length"), clock(lengthMs));
    const state = status === "running" ? say("Still running") : "";
    write(byId("outcome"), match?.outcome ? outcomeText(match.outcome) : state);
    byId("outcome").hidden = !byId("outcome").textContent;

    if (!Object.hasOwn(this.#names, this.#follow ?? "")) this.#follow = Object.keys(this.#names)[0];
    if (this.#wanted !== null && (this.#wanted < lengthMs || status !== "more")) {
      this.#seek(this.#wanted);
    }
    this.#stale = true;
  }

  /** @type {import("/play/replay/tape.js").Watcher} */
  #note(commit, view, before) {
    const nameOf = (/** @type {string} */ hero) => this.#names[hero] ?? hero;
    for (const moment of momentsIn(commit, view, before, this.#catalog, nameOf)) {
      this.#moments.add(moment, () => {
        this.#follow = moment.hero ?? this.#follow;
        this.#seek(moment.t);
        this.#player.leadUpTo(moment.t);
        canvas.scrollIntoView({ block: "nearest" });
      });
    }
  }

  #listen() {
    const player = this.#player;
    const toggle = () => {
      player.toggle();
      this.#stale = true;
    };
    byId("play").addEventListener("click", toggle);
    byId("share").addEventListener("click", () => share(this.#link()));
    scrubber.addEventListener("input", () => this.#seek(scrubber.valueAsNumber));
    speed.addEventListener("change", () => {
      player.speed = Number(speed.value);
    });
    addEventListener("resize", () => {
      this.#stale = true;
    });
    listenToKeys(document.documentElement, toggle, (ms) => this.#seek(player.t + ms));
  }

  /** @param {string} hero */
  #lookAt(hero) {
    this.#follow = hero;
    this.#seek(this.#player.t);
  }

  /** @param {number} t */
  #seek(t) {
    this.#wanted = null;
    this.#player.seek(t);
    this.#stale = true;
    byId("loading").hidden = true;
  }

  #link() {
    const query = new URLSearchParams({ t: String(Math.floor(this.#player.t)) });
    if (this.#follow) query.set("hero", this.#follow);
    return `${location.origin}${location.pathname}?${query}`;
  }

  /** @param {number} now */
  #frame(now) {
    requestAnimationFrame((next) => this.#frame(next));
    const player = this.#player;
    const elapsedMs = now - this.#frameAt;
    this.#frameAt = now;
    if (this.#wanted !== null || !(player.playing || this.#stale)) return;
    this.#stale = false;
    player.advance(elapsedMs);
    const { view, t } = player;
    if (!view.match) return;
    this.#renderer.draw(view, t, { follow: this.#follow, names: this.#names, locale, bare: true });
    this.#party.show(view.match, this.#follow);
    scrubber.valueAsNumber = Math.floor(t);
    scrubber.ariaValueText = clock(t);
    write(byId("now"), clock(t));
    write(byId("play"), player.playing ? say("Pause") : say("Play"));
  }
}

/**
 * A page that is not on HTTPS has no clipboard, so the link is also shown.
 * @param {string} link
 */
async function share(link) {
  history.replaceState(null, "", link);
  const copied = await navigator.clipboard?.writeText(link).then(
    () => true,
    () => false,
  );
  const label = copied ? say("Copied") : say("Copy this link");
  write(byId("shared"), `${label}: ${link}`);
}

async function watch() {
  const unreachable = say("The server does not answer. Trying again…");
  const source = new Source((reached) => notify("reach", reached ? null : unreachable));
  const catalog = await source.catalog();
  if (catalog.contentVersion !== byId("replay").dataset.content) {
    const warning = say(
      "This match's content cannot be read, so its names and looks are today's. What happened is exact.",
    );
    notify("content", warning);
  }
  const viewer = new Viewer(catalog, new URLSearchParams(location.search));
  for await (const page of source.pages()) {
    viewer.take(page);
    if (!page.damage) continue;
    const warning = say(
      "The replay stops early: {stream} is damaged at version {version} ({problem}).",
      page.damage,
    );
    notify("damage", warning, "bad");
  }
}

watch().catch((error) => {
  const warning = say("The rest of the match could not be loaded. Please load the page again.");
  notify("reach", warning, "bad");
  if (!(error instanceof Refused)) throw error;
});
