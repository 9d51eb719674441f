// A closed client, and a new one with the same storage, stand for a page and its reload.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import test from "node:test";
import { guestSecret } from "../../../clients/js/src/index.js";
import { grant, newClient, newStorage, player, until } from "./helpers.js";

async function page(t, storage = newStorage()) {
  const options = { deviceId: randomUUID(), storage };
  const first = await player(t, options);
  await grant(first.hero.id, 5250);
  const reload = async () => {
    first.client.close();
    const { client } = newClient(t, options);
    await client.connect();
    return client;
  };
  const ask = () => first.client.advance(first.hero.id, "berserker").catch(() => {});
  return { ...first, storage, reload, ask };
}

test("an advancement whose ack was lost is reported as done, once", async (t) => {
  const { client, network, hero, reload, ask } = await page(t);
  network.hears = ({ type }) => type !== "ack";
  ask();
  await until(client, () => client.heroes.get(hero.id).advancedClass);
  const again = await reload();
  const { retry: _, ...pending } = again.takePendingAdvancement();
  assert.deepEqual(pending, { heroId: hero.id, advancedClass: "berserker", done: true });
  assert.equal(again.takePendingAdvancement(), null);
});

test("one that never arrived waits for the player's word, and is then sent again", async (t) => {
  const { network, storage, reload, ask } = await page(t);
  network.says = () => false;
  ask();
  const pending = (await reload()).takePendingAdvancement();
  assert.equal(pending.done, false);
  assert.equal((await pending.retry()).advancedClass, "berserker");
  assert.equal((await pending.retry()).advancedClass, "berserker");
  assert.equal(storage.items.size, 0);
});

test("it is forgotten after a minute, and is no other player's", async (t) => {
  const { network, storage, reload, ask } = await page(t);
  network.says = () => false;
  ask();
  assert.equal((await player(t, { storage })).client.takePendingAdvancement(), null);
  assert.equal(storage.items.size, 1);
  const again = await reload();
  const later = Date.now() + 60_000;
  t.mock.method(Date, "now", () => later);
  assert.equal(again.takePendingAdvancement(), null);
});

test("a guest's secret is made without a global `crypto`, which Node 18 lacks", async (t) => {
  const original = Object.getOwnPropertyDescriptor(globalThis, "crypto");
  const storage = newStorage();
  delete globalThis.crypto;
  const secrets = [storage, storage, newStorage()].map(guestSecret);
  if (original) Object.defineProperty(globalThis, "crypto", original);
  assert.deepEqual([secrets[0] === secrets[1], secrets[0] === secrets[2]], [true, false]);
  await player(t, { deviceId: secrets[0] });
});

test("a refusal leaves nothing behind", async (t) => {
  const { client, hero, storage } = await page(t);
  await assert.rejects(client.advance(hero.id, "sniper"), { code: "INVALID_CLASS" });
  assert.equal(storage.items.size, 0);
});

test("a storage that is full or holds rubbish does not keep a hero from advancing", async (t) => {
  const setItem = () => assert.fail("the quota is exceeded");
  const { client, hero } = await page(t, { ...newStorage(), getItem: () => "{", setItem });
  assert.equal(client.takePendingAdvancement(), null);
  assert.equal((await client.advance(hero.id, "berserker")).advancedClass, "berserker");
});
