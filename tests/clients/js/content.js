import assert from "node:assert/strict";
import { test } from "node:test";
import { connected, next, staff } from "./helpers.js";

const publish = (gold) =>
  staff("/v1/staff/content/publish", {
    name: `at ${gold}`,
    files: { "prices.csv": btoa(`id,gold\nsword,${gold}\n`) },
  });

test("a client hears of each publish, also of one whose notice it lost", async (t) => {
  const { client, network } = await connected(t);
  const first = client.contentVersion;

  for (const gold of [40, 50]) {
    if (gold === 50) network.cutAt(({ type }) => type === "catalog_changed");
    const [[{ contentVersion }]] = await Promise.all([
      next(client, "catalog_changed"),
      publish(gold),
    ]);
    assert.equal(client.contentVersion, contentVersion);
    assert.equal((await client.catalog(contentVersion)).prices.sword.gold, gold);
  }
  assert.equal(network.sockets.length, 2);
  assert.equal((await client.catalog()).prices.sword.gold, 50);
  assert.equal((await client.catalog(first)).prices.sword.gold, 30);
});
