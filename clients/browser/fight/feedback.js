/** The sound, vibration and announcement for each live event of a match. */

import { bossNames } from "../render/looks.js";
import { awakeningShow } from "../screens/cards.js";
import { local, say } from "../screens/words.js";

/** @import { Catalog, GameEvent } from "/sdk/protocol.js" */
/** @import { Game } from "../game.js" */

const BUZZ_MS_PER_QUARTER = 40;

/** @type {(game: Game, catalog: Catalog, heroId: string, event: GameEvent) => void} */
export function playFeedback({ sound, notices, client }, catalog, heroId, event) {
  switch (event.type) {
    case "SkillUsed":
      return sound.play(catalog.skills[event.skill]?.sound);
    case "Damaged":
      if (event.target !== heroId) return sound.play(event.source === heroId ? "hit" : null);
      if (client.room?.mode === "survivor" && navigator.userActivation?.hasBeenActive) {
        navigator.vibrate?.(BUZZ_MS_PER_QUARTER * Math.min(4, event.amount));
      }
      return sound.play("hurt");
    case "Died":
      return sound.play("slain");
    case "Dodged":
      return sound.play("dodge");
    case "Parried":
      return sound.play("parried");
    case "WaveStarted":
      notices.announce(say("wave", { n: event.wave }));
      return sound.play("wave");
    case "Telegraphed":
      return sound.play(event.sound);
    case "BlowLanded":
      return sound.play(event.area.shape.type === "line" ? "dodge" : "impact");
    case "BossAwoke":
    case "PhaseChanged": {
      const { phase } = bossNames(catalog, client.view.match, event.phase);
      notices.announce(
        [say("phase", { n: event.phase }), local(phase)].filter(Boolean).join(" · "),
      );
      return sound.play("roar");
    }
    case "LastEnemyEntered":
      notices.announce(
        local(catalog.spirits[client.view.match?.bodies[event.body]?.build.kind ?? ""]?.name),
      );
      return sound.play("roar");
    case "CardsOffered":
    case "ChestOpened":
      return sound.play("level");
    case "CardPicked":
      if (event.fromChest) {
        notices.toast(
          say("chestGave", { card: local(catalog.cards[event.card]?.name), n: event.level }),
        );
      }
      return;
    case "SynergyReached":
      return notices.toast(
        say("synergy", {
          tag: local(catalog.cardTerms[event.tag]),
          n: catalog.survivor.synergy.bonusPct,
        }),
      );
    case "Awakened":
      awakeningShow(catalog, event);
      return sound.play("enhancement_complete");
    case "MatchEnded":
      return sound.play(event.outcome === "victory" ? "victory" : "defeat");
  }
}
