import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { placeOf } from "../../../clients/js/src/index.js";

test("a motion leads to the server's pixel", () => {
  for (const [motion, t, [x, y]] of JSON.parse(readFileSync(process.env.CASES))) {
    assert.deepEqual(placeOf(motion, t), { x, y });
  }
});
