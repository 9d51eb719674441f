// Each step holds a commit, or null for a fresh start, and what the server shows after it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { Mirror } from "../../../clients/js/src/mirror.js";

const SYNC_EVERY = 97;
const ADVICE = "clients/js/src/fold/ must fold as the server does";

const lines = readFileSync(process.env.STEPS, "utf8").trim().split("\n");
const steps = lines.map((line) => JSON.parse(line));

function synced({ heroes, room, match, boss, versions }) {
  const mirror = new Mirror();
  mirror.welcome({ playerId: "a watcher", heroes, room, versions });
  mirror.sync({ room, match, boss, versions });
  return mirror;
}

function check(mirror, { commit, server: { heroes, room, match, boss } }) {
  assert.ok(mirror.advance(commit, true));
  try {
    assert.deepEqual(mirror.view.match, match);
    assert.deepEqual(mirror.view.boss, boss);
    assert.deepEqual(mirror.room, room);
    assert.deepEqual([...mirror.heroes.values()], heroes);
    assert.equal(mirror.view.t, room.t);
  } catch (error) {
    assert.fail(`${ADVICE}, but after ${JSON.stringify(commit)}:\n${error.message}`);
  }
}

test("the view equals the server's after every commit, and no commit changes an older view", () => {
  const kept = [];
  let mirror;
  for (const step of steps) {
    if (step.commit) check(mirror, step);
    else mirror = synced(structuredClone(step.server));
    kept.push(mirror.view.match);
  }
  assert.deepEqual(
    kept,
    steps.map((step) => step.server.match),
  );
});

test("so it does from a sync in mid-match", () => {
  let mirror;
  for (const [index, step] of steps.entries()) {
    if (step.commit && index % SYNC_EVERY) check(mirror, step);
    else mirror = synced(step.server);
  }
});
