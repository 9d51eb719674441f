// The client, unchanged, against `--app hill:app`, which has none of the built-in game.

import assert from "node:assert/strict";
import test from "node:test";
import { isPaused } from "../../../clients/js/src/index.js";
import { connected, next, restartServer, until, versionsOf } from "./helpers.js";

const has = (type, playerId) => (commit) =>
  commit.events.some((event) => event.type === type && event.playerId === playerId);

test("a match without heroes goes on after a kill, with the held input", async (t) => {
  const [{ client, network }, { client: guest }] = [await connected(t), await connected(t)];
  assert.deepEqual(Object.keys(await client.catalog()), ["contentVersion", "leaderboards"]);
  const room = await client.createRoom(null, "hill");
  const versions = versionsOf(client, `room-${room.id}`);
  await guest.joinRoom(room.code);
  await client.startMatch(room.id);
  assert.deepEqual(client.room.players[1], {
    playerId: guest.playerId,
    connected: true,
    character: null,
  });
  await until(client, () => client.view.parts);
  await assert.rejects(client.command("shove"), { code: "WRONG_STATE" });
  guest.input("walk", { x: 1, y: 0 });
  await next(client, "commit", has("Turned", guest.playerId));
  assert.deepEqual(client.view.parts.hill.climbers[client.playerId].cell, [-3, -3]);
  assert.equal(network.sockets.length, 1);

  const walked = next(client, "commit", has("Placed", client.playerId));
  client.on("disconnected", () => client.hold("walk", { x: 1, y: 1 }));
  await restartServer();
  await walked;

  const { match } = client.view;
  assert.deepEqual([match.mode, match.outcome, isPaused(match)], ["hill", null, false]);
  assert.deepEqual(
    versions,
    versions.map((_, index) => room.version + 1 + index),
  );
});
