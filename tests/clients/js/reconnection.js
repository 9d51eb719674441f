import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import test from "node:test";
import {
  badGateway,
  grant,
  inMatch,
  newClient,
  next,
  player,
  SERVER_URL,
  staff,
  until,
} from "./helpers.js";

const isAck = (message) => message.type === "ack";

test("a command whose ack was lost is resent, and takes effect once", async (t) => {
  const { client, network, hero } = await player(t);
  await grant(hero.id, 5250);
  network.cutAt(isAck);
  await client.spendSp(hero.id, "hp", 1, { id: "once" });
  assert.equal(network.sent.filter(({ id }) => id === "once").length, 2);
  assert.equal((await client.getHero(hero.id)).spUpgrades.hp, 1);
});

test("a retryable error is not the caller's business", async (t) => {
  const { client, network, hero } = await player(t);
  network.says = () => false;
  const asked = client.command("get_hero", { id: "a", heroId: hero.id });
  network.says = () => true;
  network.inject({ type: "error", id: "a", code: "UNAVAILABLE", message: "", retryable: true });
  assert.deepEqual((await asked).hero, hero);
});

test("what was missed comes once, in order, and marked as history", async (t) => {
  const { client, network, hero } = await player(t);
  const seen = [];
  client.on("commit", ({ version }, { live }) => seen.push([version, live]));
  network.hears = () => network.sockets.length > 1;
  await grant(hero.id, 1);
  await grant(hero.id, 1);
  network.cut();
  await next(client, "connected");
  await grant(hero.id, 1);
  await until(client, () => seen.length === 3);
  assert.deepEqual(seen, [
    [2, false],
    [3, false],
    [4, true],
  ]);
});

for (const mode of ["arena", "boss", "survivor"]) {
  test(`${mode}: across cuts, the view stays what the next sync says`, async (t) => {
    const { client, network, hero } = await inMatch(t, mode);
    for (const x of [1, -1]) {
      network.cutAt(({ type }) => type === "events");
      client.move(x / 2, 0);
      await next(client, "disconnected");
      client.move(x, 0);
      await until(client, () => client.view.match.bodies[hero.id].heading[0] === 1000 * x);
    }
    let folded;
    network.hears = () => (folded = client.view);
    await next(client, "sync");
    assert.deepEqual(folded, client.view);
    assert.equal(client.view.boss !== null, mode === "boss");
  });
}

test("a client cut off between its join and the room's state asks for the state", async (t) => {
  const { client, network, hero } = await player(t);
  network.cutAt(({ type }) => type === "game_state_sync");
  const room = await client.createRoom(hero.id, "boss");
  assert.deepEqual(Object.keys(network.sent.findLast((m) => m.resume).resume), [`hero-${hero.id}`]);
  await client.startMatch(room.id);
  await until(client, () => client.view.boss);

  network.cutAt(({ events }) => events?.some(({ type }) => type === "PlayerLeft"));
  await client.leaveRoom(room.id);
  assert.deepEqual([client.room, client.view.match], [null, null]);
});

test("repeated, lost and unknown frames leave the hero whole", async (t) => {
  const { client, network, hero } = await player(t);
  const commits = [];
  client.on("commit", (commit) => commits.push(commit));
  network.hears = ({ version }) => version !== 2 || network.sockets.length > 1;
  await grant(hero.id, 1);
  const latest = await grant(hero.id, 1);
  await until(client, () => commits.length === 2);
  network.inject(commits[0]);
  network.inject({ type: "from_a_later_release" });
  assert.deepEqual(
    commits.map(({ version }) => version),
    [2, 3],
  );
  assert.deepEqual(client.heroes.get(hero.id), latest);
});

test("a silent link is noticed and replaced", async (t) => {
  const { client, network } = await player(t, { silenceMs: 600 });
  const silent = network.sockets.length;
  network.hears = () => network.sockets.length > silent;
  assert.match((await next(client, "disconnected"))[0], /nothing heard for 0.6 s/);
  await next(client, "connected");
});

test("with several URLs it moves on by itself", async (t) => {
  const { client, network } = await player(t, { urls: [await badGateway(t), SERVER_URL] });
  network.cut();
  assert.ok((await client.catalog()).classes);
  await next(client, "connected");
});

test("where HTTP is barred and only the socket gets through, it still reconnects", async (t) => {
  const { token } = await staff("/v1/auth/custom", { externalId: randomUUID() });
  t.mock.method(globalThis, "fetch", () => Promise.reject(new TypeError("barred by a policy")));
  const { client, network } = await player(t, { token });
  network.cutAt(({ type }) => type === "welcome");
  network.cut();
  await next(client, "connected");
  assert.equal(network.sockets.length, 3);
});

test("with no server it gives up in time, and says why", async (t) => {
  const { client } = newClient(t, { urls: await badGateway(t), timeoutMs: 300 });
  await assert.rejects(client.catalog(), { code: "TIMED_OUT" });
  await assert.rejects(client.connect(), { code: "TIMED_OUT", message: /127\.0\.0\.1/ });
  // The client has ended, so a loop that tries again after each time-out must end too.
  await assert.rejects(client.connect(), { kind: "stopped", code: "CLOSED" });
  await assert.rejects(client.listRooms(), { kind: "stopped", code: "CLOSED" });
});

test("a call that timed out can be settled by its id", async (t) => {
  const { client, network } = await player(t, { timeoutMs: 1500 });
  network.hears = (message) => !isAck(message);
  const error = await client.createHero("Jun", "mage").catch((error) => error);
  assert.equal(error.kind, "timed_out");
  network.hears = () => true;
  await client.createHero("Jun", "mage", { id: error.commandId });
  network.cut();
  await next(client, "connected");
  assert.equal(client.heroes.size, 2);
});

test("a token that no longer works is renewed, also if the first try fails", async (t) => {
  const externalId = randomUUID();
  let asked = 0;
  const token = async () => {
    if (++asked === 2) throw new Error("our backend is down");
    if (asked === 3) return "refused, as after a clock's jump";
    return (await staff("/v1/auth/custom", { externalId })).token;
  };
  const { client, network } = await player(t, { token });
  network.inject({ type: "error", id: null, code: "UNAUTHORIZED", message: "", retryable: false });
  await next(client, "connected");
  assert.deepEqual([asked, client.heroes.size], [4, 1]);
});

test("a replaced client stops for good", async (t) => {
  const deviceId = randomUUID();
  const { client } = await player(t, { deviceId });
  const stopped = next(client, "stopped");
  await newClient(t, { deviceId }).client.connect();
  assert.equal((await stopped)[0].code, "SESSION_REPLACED");
  await assert.rejects(client.listRooms(), { kind: "stopped", code: "SESSION_REPLACED" });
});

test("closing ends every waiting call", async (t) => {
  const { client } = await player(t);
  const waiting = client.command("list_rooms", { id: "a" });
  client.close();
  await assert.rejects(waiting, { kind: "stopped", code: "CLOSED", commandId: "a" });
  await assert.rejects(client.connect(), { code: "CLOSED" });
});
