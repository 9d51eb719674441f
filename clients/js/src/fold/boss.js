/** A boss, as the fold of its own stream. */

/** @import { Boss, BossAwoke, Commit, GameEvent, Noticed } from "../protocol.js" */

/**
 * @param {Boss | null} old
 * @param {Pick<Commit, "version" | "t" | "events">} commit
 * @returns {Boss | null}
 */
export function foldBoss(old, { version, t, events }) {
  let boss = old;
  for (const event of events) {
    boss = event.type === "BossAwoke" ? awoken(event, t ?? 0) : boss && evolve(boss, event, t ?? 0);
  }
  return boss && { ...boss, version };
}

/**
 * @param {BossAwoke} event
 * @param {number} t
 * @returns {Boss}
 */
function awoken({ type, closePx, midPx, screen, boss: id, until, ...rest }, t) {
  return {
    ...rest,
    id,
    ...stance("waking", t, until),
    stagger: 0,
    target: null,
    recent: [],
    readings: {},
    version: 0,
  };
}

/**
 * @param {Boss} boss
 * @param {GameEvent} event
 * @param {number} t
 * @returns {Boss}
 */
function evolve(boss, event, t) {
  switch (event.type) {
    case "Damaged":
      return { ...boss, hp: event.hp };
    case "Shaken":
      return { ...boss, stagger: event.stagger };
    case "Noticed":
      return { ...boss, readings: { ...boss.readings, [event.hero]: reading(boss, event, t) } };
    case "Pursued":
      return { ...boss, ...stance("pursuing", t, t), target: event.target };
    case "Telegraphed":
      return {
        ...boss,
        ...stance("attacking", t, event.strikes[event.strikes.length - 1].at),
        attack: event,
        target: event.target,
        combo: event.combo,
        recent: [...boss.recent.slice(-1), event.pattern],
      };
    case "Reaimed": {
      const { areas } = event;
      return { ...boss, attack: boss.attack && { ...boss.attack, area: areas[0], areas } };
    }
    case "ComboLinked":
      return { ...boss, ...stance("linking", t, event.until), combo: boss.combo };
    case "BossOpened": {
      const stagger = event.reason === "stagger" ? 0 : boss.stagger;
      return { ...boss, ...stance(event.reason, t, event.until), stagger };
    }
    case "PhaseChanged":
      return {
        ...boss,
        ...stance("changing", t, t + event.durationMs),
        phase: event.phase,
        stagger: 0,
      };
    case "Died":
      return { ...boss, ...stance("dead", t, t) };
    default:
      return boss;
  }
}

/**
 * @param {Boss["stance"]} name
 * @param {number} since
 * @param {number} until
 */
function stance(name, since, until) {
  return { stance: name, since, until, attack: null, combo: 0 };
}

/**
 * @param {Boss} boss
 * @param {Noticed} seen
 * @param {number} t
 */
function reading(boss, { hero, band, stride }, t) {
  const old = boss.readings[hero];
  const bandSince = old?.band === band ? old.bandSince : t;
  return { band, bandSince, stride, strideSince: old?.stride === stride ? old.strideSince : t };
}
