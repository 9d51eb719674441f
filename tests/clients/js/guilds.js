// The client, unchanged, against `--app guilds:app`.

import assert from "node:assert/strict";
import test from "node:test";
import { connected, next, restartServer, until, versionsOf } from "./helpers.js";

async function found(client) {
  const { guild } = await client.command("create_guild", { name: "호랑이" });
  return { guildId: guild.id, stream: `guild-${guild.id}` };
}

test("a guild is followed from joining to leaving, and again", async (t) => {
  const [founder, member, third] = [await connected(t), await connected(t), await connected(t)];
  const { client } = member;
  const { guildId, stream } = await found(founder.client);
  const versions = versionsOf(client, stream);
  const changed = next(founder.client, "stream", (_, view) => view.members?.length === 2);

  const { guild, membership } = await client.command("join_guild", { guildId });
  assert.deepEqual(membership, { guildId });
  assert.deepEqual(await changed, [
    stream,
    guild,
    { ...guild, members: [founder.client.playerId] },
  ]);
  assert.deepEqual(founder.client.streams.get(stream), guild);
  await assert.rejects(client.command("join_guild", { guildId }), { code: "ALREADY_IN_GUILD" });

  await client.command("leave_guild", { guildId });
  await until(client, () => !client.streams.has(stream));
  await third.client.command("join_guild", { guildId });
  await client.command("join_guild", { guildId });
  await until(client, () => client.streams.has(stream));
  assert.deepEqual(versions, [2, 3, 5]);
  assert.equal(member.network.sockets.length, 1);
});

test("it resumes after a kill, also for a player who has been in a room", async (t) => {
  const [{ client, network }, member] = [await connected(t), await connected(t)];
  const { guildId, stream } = await found(client);
  const room = await client.createRoom((await client.createHero("Mina", "mage")).id, "arena");
  await client.leaveRoom(room.id);
  const versions = versionsOf(client, stream);
  network.says = () => false;

  await restartServer();
  const { guild } = await member.client.command("join_guild", { guildId });
  const changed = next(client, "stream", (name) => name === stream);
  const missed = next(client, "commit", (commit) => commit.stream === stream);
  network.says = () => true;
  network.cut();

  assert.deepEqual((await changed)[1], guild);
  assert.equal((await missed)[1].live, false);
  assert.deepEqual(versions, [2]);
});
