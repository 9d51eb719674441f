import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import test from "node:test";
import { badGateway, connected, newClient, next, player, SERVER_URL } from "./helpers.js";

const { ID_TOKEN_URL, DEMANDING_URL } = process.env;
const LOGGED_OUT = { kind: "stopped", code: "LOGGED_OUT" };
const GUEST = "POST /v1/auth/guest";
const realFetch = fetch;

async function idTokenOf(subject) {
  return (await realFetch(`${ID_TOKEN_URL}/${subject}`)).text();
}

/** Notes the routes that are called from now on. `http.after` can delay or lose their replies. */
function watchHttp(t) {
  const http = { routes: [], after: () => {} };
  http.count = (route) => http.routes.filter((one) => one === route).length;
  /** Loses the next reply of a route, once `wait` has resolved. */
  http.lose = (route, wait) => {
    http.after = async (answered) => {
      if (answered !== route) return;
      http.after = () => {};
      await wait;
      throw new TypeError("the reply was lost");
    };
  };
  t.mock.method(globalThis, "fetch", async (url, options) => {
    const route = `${options.method} ${new URL(url).pathname}`;
    http.routes.push(route);
    const reply = await realFetch(url, options);
    await http.after(route);
    return reply;
  });
  return http;
}

function closed(network) {
  return new Promise((resolve) => network.sockets.at(-1).once("close", resolve));
}

async function lostPlayer(t) {
  const { client, hero } = await player(t);
  const code = await client.makeRecoveryCode();
  client.close();
  return { playerId: client.playerId, hero, code };
}

test("links and codes need no socket, move between URLs and survive lost replies", async (t) => {
  const { client } = newClient(t, { urls: [await badGateway(t), SERVER_URL], locale: "ko" });
  const http = watchHttp(t);
  http.lose("POST /v1/account/links");
  const { links } = await client.link({ deviceId: randomUUID() });
  assert.deepEqual(links.map(({ current }) => current).sort(), [false, true]);
  http.lose("POST /v1/auth/recovery-codes");
  assert.match(await client.makeRecoveryCode(), /^\w{4}(-\w{4}){3}$/);
  assert.equal((await client.account()).recoveryCodes, 2);

  const other = links.find(({ current }) => !current);
  http.lose(`DELETE /v1/account/links/${other.id}`);
  const [last] = (await client.unlink(other.id)).links;
  const refusal = { kind: "refused", code: "LAST_LINK", message: /[가-힣]/ };
  await assert.rejects(client.unlink(last.id), refusal);
  for (const id of ["..", "", "a/b"])
    await assert.rejects(client.unlink(id), { code: "NOT_FOUND" });
  await client.connect();
});

test("a token that has expired is renewed once, for all the calls that wait", async (t) => {
  const http = watchHttp(t);
  const { client } = newClient(t, { token: "expired", deviceId: randomUUID() });
  await Promise.all([client.account(), client.makeRecoveryCode(), client.connect()]);
  assert.equal(http.count(GUEST), 1);

  const source = t.mock.fn(async () => "wrong");
  await assert.rejects(newClient(t, { token: source }).client.account(), { code: "UNAUTHORIZED" });
  assert.equal(source.mock.callCount(), 1);
});

test("an ID token links and logs in, and is asked for only when needed", async (t) => {
  const subject = randomUUID();
  const { client: guest, hero } = await player(t);
  const http = watchHttp(t);
  await assert.rejects(guest.link({ idToken: "wrong" }), { code: "UNAUTHORIZED" });
  assert.equal(http.count(GUEST), 0);
  await guest.link({ idToken: await idTokenOf(subject) });
  const taken = newClient(t).client.link({ idToken: await idTokenOf(subject) });
  await assert.rejects(taken, { code: "IDENTITY_TAKEN" });

  const idToken = t.mock.fn(() => idTokenOf(subject));
  http.lose("POST /v1/auth/oidc");
  const { client, network } = await connected(t, { idToken });
  assert.deepEqual([[...client.heroes.keys()], idToken.mock.callCount()], [[hero.id], 1]);
  network.inject({ type: "error", id: null, code: "UNAUTHORIZED", message: "", retryable: false });
  await next(client, "connected");
  assert.equal(idToken.mock.callCount(), 2);
  await assert.rejects(client.recover("a code"), TypeError);

  const plain = newClient(t, { idToken: await idTokenOf(subject) }).client;
  assert.equal((await plain.account()).playerId, guest.playerId);
  const wrong = newClient(t, { idToken: async () => "wrong" }).client;
  await assert.rejects(wrong.connect(), { kind: "stopped", code: "UNAUTHORIZED" });
});

for (const [name, route, end, keepsPlayer] of [
  ["logout", "POST /v1/auth/logout", (client) => client.logout(), true],
  ["deleteAccount", "DELETE /v1/account", (client) => client.deleteAccount(), false],
  ["unlink", "DELETE /v1/account/links/first", (client) => client.unlink("first"), false],
]) {
  test(`${name} stops the client, though the socket closes and the reply is lost`, async (t) => {
    const deviceId = randomUUID();
    const { client, network } = await player(t, { deviceId });
    await client.link({ deviceId: randomUUID() });
    const http = watchHttp(t);
    http.lose(route, closed(network));
    const stopped = next(client, "stopped");
    await Promise.all([end(client), assert.rejects(client.account(), LOGGED_OUT)]);
    assert.equal((await stopped)[0].code, "LOGGED_OUT");
    await assert.rejects(client.connect(), LOGGED_OUT);
    assert.deepEqual([http.count(route), http.count(GUEST), network.sockets.length], [2, 0, 1]);

    const again = await connected(t, { deviceId });
    assert.equal(again.client.playerId === client.playerId, keepsPlayer);
  });
}

test("a deletion that is never answered does not end in a new guest", async (t) => {
  const { client } = await connected(t, { timeoutMs: 1000 });
  const http = watchHttp(t);
  http.after = () => Promise.reject(new TypeError("the reply was lost"));
  const stopped = next(client, "stopped");
  await assert.rejects(client.deleteAccount(), { kind: "timed_out" });
  assert.deepEqual([(await stopped)[0].code, http.count(GUEST)], ["LOGGED_OUT", 0]);
});

test("a logout from everywhere stops the others, connected or not", async (t) => {
  const deviceId = randomUUID();
  const { client: playing, network } = await connected(t, { deviceId });
  const [away, idle, leaving] = [1, 2, 3].map(() => newClient(t, { deviceId }).client);
  await Promise.all([away, idle, leaving].map((client) => client.account()));
  const http = watchHttp(t);
  const stopped = next(playing, "stopped");
  await leaving.logout({ everywhere: true });
  assert.equal((await stopped)[0].code, "LOGGED_OUT");
  await assert.rejects(away.connect(), LOGGED_OUT);
  await assert.rejects(idle.account(), LOGGED_OUT);
  await assert.rejects(idle.connect(), LOGGED_OUT);
  assert.deepEqual([http.count(GUEST), network.sockets.length], [0, 1]);
});

test("a client that is too old stops, before or after welcome", async (t) => {
  const tooOld = { kind: "stopped", code: "UPGRADE_REQUIRED" };
  const old = newClient(t, { urls: DEMANDING_URL, clientVersion: "1.3.9" });
  await assert.rejects(old.client.connect(), tooOld);
  assert.equal(old.network.sockets.length, 1);

  const options = { urls: DEMANDING_URL, clientVersion: "1.4", platform: "node" };
  const { client, network } = await connected(t, options);
  assert.equal(network.sent[0].platform, "node");
  const waiting = client.listRooms();
  network.inject({ type: "error", id: null, code: tooOld.code, message: "", retryable: false });
  await assert.rejects(waiting, tooOld);
});

test("a connected guest becomes the recovered player, and leaves its commands behind", async (t) => {
  const { playerId, hero, code } = await lostPlayer(t);
  const { client, network } = await connected(t);
  await assert.rejects(client.recover("WRONG"), { kind: "refused", code: "UNAUTHORIZED" });
  assert.ok(client.connected);
  network.inject({ type: "stream_info", stream: "guild-g", version: 3, view: { name: "Tigers" } });
  const unfollowed = next(client, "stream");
  network.says = ({ type }) => type !== "create_hero";
  const left = assert.rejects(client.createHero("Jun", "mage"), { code: "LOGGED_OUT" });

  watchHttp(t).lose("POST /v1/auth/recover", closed(network));
  await Promise.all([client.recover(code), left]);
  assert.deepEqual([client.playerId, [...client.heroes.values()]], [playerId, [hero]]);
  assert.deepEqual(await unfollowed, ["guild-g", null, { name: "Tigers" }]);
  assert.deepEqual(network.sent.findLast(({ type }) => type === "hello").resume, {});
  assert.equal(network.sent.filter(({ type }) => type === "create_hero").length, 1);
  assert.deepEqual(await client.getHero(hero.id), hero);
});

test("a client recovers before it connects, and while it does", async (t) => {
  for (const early of [false, true]) {
    const { playerId, hero, code } = await lostPlayer(t);
    const { client } = newClient(t);
    await Promise.all([early && client.connect(), client.recover(code)]);
    assert.equal(client.playerId, playerId);
    await client.connect();
    assert.deepEqual([...client.heroes.values()], [hero]);
  }
});

test("after a recovery that is never answered, the client is whoever its device is", async (t) => {
  const { playerId, code } = await lostPlayer(t);
  const { client } = await connected(t, { timeoutMs: 1000 });
  watchHttp(t).after = (route) => {
    if (route === "POST /v1/auth/recover") throw new TypeError("the reply was lost");
  };
  await assert.rejects(client.recover(code), { kind: "timed_out" });
  await next(client, "connected");
  assert.equal(client.playerId, playerId);
});

// The last test, since it bars this address.
test("a guest with a hero stays who it is, and hears at once of too many codes", async (t) => {
  const { code } = await lostPlayer(t);
  const { client, hero } = await player(t);
  await assert.rejects(client.recover(code), { code: "IDENTITY_TAKEN" });
  for (let tries = 0; tries < 10; tries++) await assert.rejects(client.recover("WRONG"));
  await assert.rejects(client.recover("WRONG"), { kind: "refused", code: "RATE_LIMITED" });
  assert.deepEqual(await client.getHero(hero.id), hero);
});
