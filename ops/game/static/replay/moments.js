/** What is worth jumping to in a match, in a few words each. */

import { cardText, locale, nameIn, say } from "./words.js";

/** @import { View } from "/sdk/index.js" */
/** @import { Catalog, Commit, Died, GameEvent } from "/sdk/protocol.js" */

/** @typedef {{ t: number, text: string, hero: string | null, death: boolean }} Moment */

/**
 * @param {Commit} commit
 * @param {View} view
 * @param {View} before
 * @param {Catalog} catalog
 * @param {(hero: string) => string} nameOf
 * @returns {Moment[]}
 */
export function momentsIn(commit, view, before, catalog, nameOf) {
  const bodies = { ...before.match?.bodies, ...view.match?.bodies };

  /** @param {Died} death */
  const explain = ({ source, target, cause }) => {
    const told = commit.events.find((e) => e.type === "DeathExplained" && e.hero === target);
    if (told?.type === "DeathExplained") return told[locale];
    const killer = bodies[source]?.build.kind ?? cause;
    const name = nameIn(
      view.match?.mode === "survivor" ? catalog.spirits : catalog.enemies,
      killer,
    );
    return say(`killed by ${name}`, `${name}에게 쓰러짐`);
  };

  return commit.events.flatMap((event) => {
    const death = event.type === "Died" && bodies[event.target]?.team === "heroes";
    const hero = death ? event.target : "hero" in event ? event.hero : null;
    const words = death ? explain(event) : describe(event, catalog);
    if (words === null) return [];
    return [{ t: view.t, text: hero ? `${nameOf(hero)}: ${words}` : words, hero, death }];
  });
}

/** @param {"victory" | "defeat" | "abandoned"} outcome */
export function outcomeText(outcome) {
  return {
    victory: say("Victory", "승리"),
    defeat: say("Defeat", "패배"),
    abandoned: say("Abandoned", "중단됨"),
  }[outcome];
}

/**
 * @param {GameEvent} event
 * @param {Catalog} catalog
 */
function describe(event, catalog) {
  const { cards, classes } = catalog;
  switch (event.type) {
    case "WaveStarted":
      return say(`Wave ${event.wave}`, `${event.wave}웨이브`);
    case "PhaseChanged":
      return say(`Phase ${event.phase}`, `${event.phase}페이즈`);
    case "LastEnemyEntered":
      return say("The last enemy enters", "마지막 적 등장");
    case "CardPicked":
      return cardText(catalog, event.card, event.level);
    case "Awakened":
      return say(`awakened ${nameIn(cards, event.card)}`, `${nameIn(cards, event.card)} 각성`);
    case "PlayerAdvanced": {
      const name = nameIn(classes, event.advancedClass);
      if (event.tier === 2) return say(`enhanced as ${name}`, `${name} 강화`);
      return say(`advanced to ${name}`, `${name} 전직`);
    }
    case "PlayerDisconnected":
      return say("lost the connection", "연결 끊김");
    case "PlayerReconnected":
      return say("reconnected", "다시 연결됨");
    case "PlayerLeft":
      return {
        left: say("left", "나감"),
        timeout: say("timed out", "시간 초과로 퇴장"),
        repair: say("was released by a repair", "복구 작업으로 퇴장"),
      }[event.reason];
    case "Recovered":
      return say("The record is lost from here on", "여기부터 기록이 유실됨");
    case "MatchEnded":
      return outcomeText(event.outcome);
    default:
      return null;
  }
}
