import assert from "node:assert/strict";
import test from "node:test";
import { Client, newCommandId } from "../../../clients/js/src/index.js";
import { grant, inMatch, newClient, next, player, SERVER_URL, until } from "./helpers.js";

test("a hero follows the server through every kind of change", async (t) => {
  const { client, hero } = await player(t);
  await grant(hero.id, 5250);
  await client.spendSp(hero.id, "attackSpeed", 3);
  await client.resetSp(hero.id);
  await client.advance(hero.id, "berserker");
  const enhanced = await grant(hero.id, 40_000);
  await until(client, () => client.heroes.get(hero.id).version === enhanced.version);
  assert.equal(enhanced.tier, 2);
  assert.deepEqual(client.heroes.get(hero.id), enhanced);
});

test("a room follows the server, with names, until the player leaves", async (t) => {
  const [host, guest] = [await player(t), await player(t)];
  const room = await host.client.createRoom(host.hero.id, "arena");
  assert.ok((await guest.client.listRooms("arena")).some(({ id }) => id === room.id));
  const introduced = next(host.client, "player_info");
  await guest.client.joinRoom(room.code, guest.hero.id);
  await introduced;
  await grant(guest.hero.id, 5250);
  const announced = next(host.client, "player_advanced");
  await guest.client.advance(guest.hero.id, "guardian");
  assert.equal((await announced)[0].advancedClass, "guardian");
  const told = await host.client.getRoom(room.id);
  assert.deepEqual(host.client.room, told);

  await host.client.leaveRoom(room.id);
  assert.equal(host.client.room, null);
  await until(guest.client, () => guest.client.room.hostId === guest.client.playerId);
});

test("inputs and skills reach the match, and a listener gets the view before", async (t) => {
  const { client, hero } = await inMatch(t, "arena");
  const moved = next(client, "commit", ({ events }) => events.some((event) => event.seq === 7));
  client.move(1, 0, 7);
  const [, { live, before }] = await moved;
  assert.ok(live);
  assert.equal(before.match.bodies[hero.id].motion.vx, 0);
  assert.ok(client.view.match.bodies[hero.id].motion.vx > 0);
  await client.useSkill("e", 10.4, 20.6);
  await assert.rejects(client.useSkill("e", 0, 0), { code: "ON_COOLDOWN" });
  assert.ok(client.latencyMs > 0);

  const complaint = next(client, "complaint");
  client.move(2, 0);
  assert.equal((await complaint)[0].code, "BAD_MESSAGE");
});

test("a refusal has its code, its id and the player's language", async (t) => {
  const { client, hero } = await player(t, { locale: "ko" });
  const refusal = { kind: "refused", code: "LEVEL_TOO_LOW", commandId: "a", message: /레벨/ };
  await assert.rejects(client.advance(hero.id, "berserker", { id: "a" }), refusal);
});

test("command ids begin with the time, and differ", async (t) => {
  const before = Date.now();
  const { network } = await player(t);
  const { id: sent } = network.sent.find(({ type }) => type === "create_hero");
  const ids = [sent, ...Array.from({ length: 200 }, newCommandId)];
  for (const id of ids) {
    assert.match(id, /^[0-9a-f]{24}$/);
    const at = Number.parseInt(id.slice(0, 11), 16);
    assert.ok(before <= at && at <= Date.now());
  }
  assert.equal(new Set(ids.map((id) => id.slice(11))).size, ids.length);
});

test("a repeated id gives the first reply, and does not turn the hero back", async (t) => {
  const { client, hero } = await player(t);
  await grant(hero.id, 5250);
  const first = await client.spendSp(hero.id, "hp", 1, { id: "once" });
  await client.spendSp(hero.id, "hp");
  assert.deepEqual(await client.spendSp(hero.id, "hp", 1, { id: "once" }), first);
  assert.equal(client.heroes.get(hero.id).spUpgrades.hp, 2);
});

test("a hero goes into quarantine, and comes back repaired", async (t) => {
  const { client, network, hero } = await player(t);
  network.inject({ type: "hero_info", heroId: hero.id, hero: null });
  assert.equal(client.heroes.size, 0);
  network.inject({ type: "hero_info", heroId: hero.id, hero });
  await grant(hero.id, 5);
  await until(client, () => client.heroes.get(hero.id).xp === 5);
});

test("a command that the server could not answer is refused at once", async (t) => {
  const { client } = await player(t);
  const bad = { code: "BAD_MESSAGE" };
  await assert.rejects(client.createHero("A", "mage", { id: "x".repeat(65) }), bad);
  await assert.rejects(client.createHero("가".repeat(30_000), "mage"), bad);
  await assert.rejects(client.createHero("🙂".slice(0, 1), "mage"), bad);
  assert.equal((await client.createHero("🙂 \\ud83d", "mage")).name, "🙂 \\ud83d");
  assert.ok(client.connected);
});

test("the catalog needs no connection, and takes either form of URL", async (t) => {
  const { client } = newClient(t, { urls: ` ${SERVER_URL.replace("http", "ws")}/v1/ws/` });
  assert.equal((await client.catalog()).classes.mage.name.en, "Mage");
  await assert.rejects(client.listRooms(), /Connect first/);
});

test("what is wrong with the options is named at once", (t) => {
  assert.throws(() => newClient(t, { urls: "localhost:8700" }), /not a server URL/);
  assert.throws(() => newClient(t, { urls: [] }), /at least one/);
  assert.throws(() => new Client(SERVER_URL, {}), /deviceId or a token/);
  assert.throws(() => newClient(t, { WebSocket: null }), /import WebSocket from "ws"/);
});

test("a refused login is not tried again", async (t) => {
  const tooShort = newClient(t, { deviceId: "short" });
  await assert.rejects(tooShort.client.connect(), { code: "BAD_MESSAGE" });
  for (const token of ["wrong", async () => "wrong"]) {
    const { client, network } = newClient(t, { token });
    await assert.rejects(client.connect(), { code: "UNAUTHORIZED" });
    assert.equal(network.sockets.length, 1);
  }
});

test("the `ws` package asks for compression, and gets it", async (t) => {
  const { client, network, hero } = await player(t);
  assert.equal(network.sockets[0].extensions, "permessage-deflate");
  assert.equal((await client.resetSp(hero.id)).version, 2);
});
