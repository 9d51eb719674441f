import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import test from "node:test";
import { newCommandId } from "../../../clients/js/src/index.js";
import { newClient, next, player, staff } from "./helpers.js";

test("a listener gets the view, or the stream's view, from before the change", async (t) => {
  const { client, network, hero } = await player(t);
  await client.startMatch((await client.createRoom(hero.id, "arena")).id);
  const moved = next(client, "commit", ({ events }) => events.some((event) => event.seq === 7));
  client.move(1, 0, 7);
  const [, { before }] = await moved;
  assert.equal(before.match.bodies[hero.id].motion.vx, 0);
  assert.ok(client.view.match.bodies[hero.id].motion.vx > 0);

  const changes = [];
  client.on("stream", (...change) => changes.push(change));
  for (const view of [{ a: 1 }, { a: 2 }, null]) {
    network.inject({ type: "stream_info", stream: "guild-g", version: 3, view });
  }
  const befores = changes.map(([, , old]) => old);
  assert.deepEqual(befores, [null, { a: 1 }, { a: 2 }]);
});

test("an id can be made beforehand", () => {
  assert.match(newCommandId(), /^[0-9a-f]{24}$/);
});

test("half a surrogate pair is refused at once", async (t) => {
  const { client } = await player(t);
  await assert.rejects(client.createHero("🙂".slice(0, 1), "mage"), { code: "BAD_MESSAGE" });
});

test("the `ws` package is named where it is missing, and gets compression", async (t) => {
  assert.throws(() => newClient(t, { WebSocket: null }), /import WebSocket from "ws"/);
  const { network } = await player(t);
  assert.equal(network.sockets[0].extensions, "permessage-deflate");
});

test("where HTTP is barred and only the socket gets through, it still reconnects", async (t) => {
  const { token } = await staff("/v1/auth/custom", { externalId: randomUUID() });
  t.mock.method(globalThis, "fetch", () => Promise.reject(new TypeError("barred by a policy")));
  const { client, network } = await player(t, { token });
  network.hears = () => network.sockets.length > 2 || network.cut();
  network.cut();
  await next(client, "connected");
  assert.equal(network.sockets.length, 3);
});

test("any command takes its id as the last argument too", async (t) => {
  const { client } = await player(t);
  const [fields, id] = [{ name: "Twin", class: "mage" }, newCommandId()];
  const first = await client.command("create_hero", fields, { id });
  const again = await client.command("create_hero", fields, { id });
  const among = await client.command("create_hero", { ...fields, id });
  assert.deepEqual([again.hero.id, among.hero.id], [first.hero.id, first.hero.id]);
});
