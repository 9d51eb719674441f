// The client against the darts of tests/sagwan/leaderboards, with one commit to a page.

import assert from "node:assert/strict";
import test from "node:test";
import { connected } from "./helpers.js";

test("a board is read, and the match behind an entry is watched", async (t) => {
  const [{ client }, { client: fan }] = [await connected(t), await connected(t)];
  const room = await client.createRoom(null, "darts");
  const { matchId } = await client.startMatch(room.id);
  await assert.rejects(fan.matchPages(matchId).next(), { code: "NOT_FOUND" });
  await client.command("throw", { score: 60 });

  let page;
  do page = await fan.leaderboard("darts", { around: true, after: null });
  while (page.total === 0);
  const [{ rank, score, playerId, matchId: behind }] = page.entries;
  assert.deepEqual([rank, score, playerId, behind], [1, 60, client.playerId, matchId]);
  assert.deepEqual([page.own, page.next], [null, null]);

  const types = [];
  for await (const { commits } of fan.matchPages(matchId)) {
    types.push(commits.flatMap((commit) => commit.events.map((event) => event.type)));
  }
  assert.deepEqual(types, [["MatchStarted"], ["Thrown", "MatchEnded"]]);
  assert.deepEqual(await fan.matchCatalog(matchId), await fan.catalog());
});
