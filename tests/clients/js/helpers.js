// Real clients of the test's server, over sockets that misbehave on request.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import WebSocket from "ws";
import { Client } from "../../../clients/js/src/index.js";

export const { SERVER_URL, ADMIN_TOKEN } = process.env;
const PATIENCE_MS = 30_000;

/** `network.hears` and `network.says` filter the frames of every socket of one client. */
export function newClient(t, { urls = SERVER_URL, ...options } = {}) {
  const network = { sockets: [], sent: [], hears: () => true, says: () => true };
  network.cut = () => network.sockets.at(-1).terminate();
  network.inject = (message) => network.sockets.at(-1).emit("message", JSON.stringify(message));
  /** Loses the first frame that fits, and the connection with it. */
  network.cutAt = (fits) => {
    network.hears = (message) => {
      if (!fits(message)) return true;
      const socket = network.sockets.at(-1);
      network.hears = () => network.sockets.at(-1) !== socket;
      network.cut();
      return false;
    };
  };
  class Socket extends WebSocket {
    constructor(url) {
      super(url);
      network.sockets.push(this);
    }
    send(text) {
      network.sent.push(JSON.parse(text));
      if (network.says(network.sent.at(-1))) super.send(text);
    }
    emit(type, data, ...rest) {
      if (type === "message" && !network.hears(JSON.parse(data))) return false;
      return super.emit(type, data, ...rest);
    }
  }
  const login = "token" in options ? {} : { deviceId: randomUUID() };
  const client = new Client(urls, { ...login, WebSocket: Socket, ...options });
  t.after(() => client.close());
  return { client, network };
}

export async function connected(t, options) {
  const { client, network } = newClient(t, options);
  await client.connect();
  return { client, network };
}

export async function player(t, options) {
  const { client, network } = await connected(t, options);
  return { client, network, hero: await client.createHero("미나", "warrior") };
}

export async function inMatch(t, mode, options) {
  const playing = await player(t, options);
  const room = await playing.client.createRoom(playing.hero.id, mode);
  await playing.client.startMatch(room.id);
  return { ...playing, room };
}

/** The listener's arguments, the next time that they fit. */
export function next(client, topic, fits = () => true) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`no ${topic}: ${fits}`)), PATIENCE_MS);
    const stop = client.on(topic, (...news) => {
      if (!fits(...news)) return;
      stop();
      clearTimeout(timer);
      resolve(news);
    });
  });
}

export async function until(client, condition) {
  if (!condition()) await next(client, "change", condition);
}

/** A list that gains the version of each commit of a stream. */
export function versionsOf(client, stream) {
  const versions = [];
  client.on("commit", (commit) => commit.stream === stream && versions.push(commit.version));
  return versions;
}

/** Kills the server, and resolves once it is back. */
export async function restartServer() {
  assert.equal((await fetch(process.env.RESTART_URL)).status, 200);
}

export async function staff(path, body) {
  const headers = { Authorization: `Bearer ${ADMIN_TOKEN}` };
  const reply = await fetch(SERVER_URL + path, {
    method: "POST",
    headers,
    body: JSON.stringify(body),
  });
  assert.equal(reply.status, 200);
  return reply.json();
}

export async function grant(heroId, xp) {
  const body = { id: randomUUID(), xp, reason: "for a test" };
  return (await staff(`/v1/staff/heroes/${heroId}/grants`, body)).hero;
}

/** The URL of a proxy that has no server behind it. */
export async function badGateway(t) {
  const server = createServer((_, reply) =>
    reply.writeHead(502, { Connection: "close" }).end("<h1>"),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

export function newStorage() {
  const items = new Map();
  return {
    items,
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => items.set(key, value),
    removeItem: (key) => items.delete(key),
  };
}
