import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import test from "node:test";
import { grant, next, player, staff, until } from "./helpers.js";

const isAck = (message) => message.type === "ack";

test("a new name reaches the owner and the room, also if the ack is lost", async (t) => {
  const [{ client, network, hero }, mate] = [await player(t), await player(t)];
  const room = await client.createRoom(hero.id, "arena");
  await mate.client.joinRoom(room.id, mate.hero.id);
  for (const name of ["Jun", "ㅋㅋㅋ"]) {
    if (name !== "Jun") network.cutAt(isAck);
    assert.equal((await client.renameHero(hero.id, name)).name, name);
    assert.equal(client.heroes.get(hero.id).name, name);
    for (const each of [client, mate.client]) {
      await until(each, () => each.room.players[0].character.name === name);
    }
  }
});

for (const lost of [false, true]) {
  test(`a deleted hero stays away until it is restored (ack lost: ${lost})`, async (t) => {
    const { client, network, hero } = await player(t);
    await client.renameHero(hero.id, "Jun", { id: "earlier" });
    const told = lost ? network.cutAt(isAck) : next(client, "hero_info", ({ deleted }) => deleted);
    assert.equal((await client.deleteHero(hero.id)).id, hero.id);
    assert.equal(client.heroes.size, 0);
    await told;
    await client.renameHero(hero.id, "Jun", { id: "earlier" });
    assert.equal(client.heroes.size, 0);

    const restore = { id: randomUUID(), kind: "restore_hero", reason: "for a test" };
    await staff(`/v1/staff/heroes/${hero.id}/corrections`, restore);
    await until(client, () => client.heroes.has(hero.id));
    const granted = await grant(hero.id, 5);
    await until(client, () => client.heroes.get(hero.id).xp === 5);
    assert.deepEqual(client.heroes.get(hero.id), granted);
  });
}
