// The store goes back, and versions that the client has are given to other commits.

import assert from "node:assert/strict";
import test from "node:test";
import { grant, inMatch, next, player, until } from "./helpers.js";

/** @param {"copy" | "promote"} order */
async function standby(order) {
  assert.equal((await fetch(`${process.env.STANDBY_URL}/${order}`)).status, 200);
}

test("a hero starts afresh, and one that is no more vanishes with its room", async (t) => {
  const { client, network, hero } = await player(t);
  await standby("copy");
  await grant(hero.id, 1);
  await client.createRoom((await client.createHero("Jun", "mage")).id, "arena");
  const commits = [];
  client.on("commit", (commit) => commit.stream === `hero-${hero.id}` && commits.push(commit));
  network.hears = () => false;
  network.says = () => false;
  await standby("promote");
  await grant(hero.id, 500);
  const latest = await grant(hero.id, 500);

  network.cut();
  network.hears = network.says = () => true;
  await next(client, "connected");
  assert.deepEqual([[...client.heroes.values()], client.room, commits], [[latest], null, []]);
});

test("cut off between a welcome to another history and the state, it asks again", async (t) => {
  const { client, network, hero, room } = await inMatch(t, "boss");
  await until(client, () => client.view.boss);
  const stream = `room-${room.id}`;
  const at = "2001-01-01T00:00:00.000Z";
  const hello = () => network.sent.findLast(({ type }) => type === "hello");
  network.hears = () => network.sockets.length > 1;
  network.says = ({ type }) => type !== "hello" || network.sockets.length > 2;
  network.cut();
  await poll(() => network.sent.filter(({ type }) => type === "hello").length === 2);
  const { resume: versions, resumeAt } = hello();
  assert.ok(resumeAt[stream]);

  const versionsAt = { ...resumeAt, [stream]: at };
  const { playerId } = client;
  network.inject({ type: "welcome", playerId, heroes: [hero], room, versions, versionsAt });
  network.cut();
  await next(client, "sync");
  assert.deepEqual(Object.keys(hello().resume), [`hero-${hero.id}`]);
});

test("a thousand heroes fit in a hello", async (t) => {
  const { client, network, hero } = await player(t);
  const streams = Array.from({ length: 1000 }, (_, n) => `hero-${String(n).padStart(64, "용")}`);
  const at = "2001-01-01T00:00:00.000Z";
  for (const stream of streams) {
    network.inject({ type: "events", stream, version: 1, at, t: null, events: [] });
  }
  network.cut();
  await next(client, "connected");
  assert.equal(network.sent.findLast((m) => m.resume).resume[`hero-${hero.id}`], 1);
});

async function poll(condition) {
  while (!condition()) await new Promise(setImmediate);
}
