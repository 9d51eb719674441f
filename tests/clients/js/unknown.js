// Fields, events and modes that only a newer server, or a studio's, sends.

import assert from "node:assert/strict";
import test from "node:test";
import { foldHero } from "../../../clients/js/src/fold/hero.js";
import { foldRoom } from "../../../clients/js/src/fold/room.js";
import { EMPTY_VIEW, foldView } from "../../../clients/js/src/index.js";

const commit = (...events) => ({ stream: "room-r", version: 2, t: 50, events });
const started = (mode, width) => ({ type: "MatchStarted", matchId: "r-1", mode, width });

test("a hero's unknown fields are kept, and follow the events that carry them", () => {
  const hero = { id: "h", version: 1, title: "Novice", pet: "cat" };
  const after = foldHero(hero, commit({ type: "Titled", title: "Sage", by: "the king" }));
  assert.deepEqual(after, { ...hero, title: "Sage", version: 2 });
});

test("so are those of a room, a seat and its character", () => {
  const joined = { type: "PlayerJoined", playerId: "p", team: 2, character: { version: 1, a: 1 } };
  const changed = { type: "CharacterChanged", playerId: "p", character: { version: 2, b: 2 } };
  const room = foldRoom({ region: "kr", players: [] }, commit(joined, { type: "Rain" }, changed));
  const character = { version: 2, a: 1, b: 2, name: null };
  assert.equal(room.region, "kr");
  assert.deepEqual(room.players, [{ playerId: "p", team: 2, connected: true, character }]);
});

test("and those of a match, a body, a projectile and a boss", () => {
  const extra = { skin: "gold", x: 0, y: 0 };
  const view = foldView(
    EMPTY_VIEW,
    commit(
      { ...started("boss", 800), ...extra },
      { type: "LairOpened", ...extra },
      { type: "Spawned", body: "b", build: { stats: { hp: 1 } }, ...extra },
      { type: "Launched", projectile: 1, ...extra },
      { type: "Rain" },
    ),
  );
  const { match, boss } = foldView(view, {
    ...commit({ type: "BossAwoke", ...extra }),
    stream: "boss-r-1",
  });
  for (const kept of [match, match.progress, match.bodies.b, match.projectiles[0], boss]) {
    assert.equal(kept.skin, "gold");
  }
});

for (const mode of ["racing", "constructor", "arena"]) {
  test(`a studio's mode named ${mode} only starts and ends`, () => {
    const events = [{ type: "Died", target: "a car" }, { type: "WaveStarted" }];
    const ended = { type: "MatchEnded", outcome: "victory" };
    const { match } = foldView(EMPTY_VIEW, commit(started(mode, 0), ...events, ended));
    assert.deepEqual([match.mode, match.outcome, match.bodies], [mode, "victory", {}]);
    assert.deepEqual(match.progress, { type: "other" });
  });
}
