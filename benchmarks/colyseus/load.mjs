// Keeps one command in flight on each of 64 sockets, and prints how many are answered a second.
// It speaks both protocols bare, so that no SDK's cost is counted against either server.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { pack } from "@colyseus/msgpackr";
import WebSocket from "ws";
import { newCommandId } from "../../clients/js/src/index.js";

const SOCKETS = 64;
const WARM_UP_MS = 1500;
const MEASURE_MS = 4000;
const JOIN_ROOM = 10;
const ROOM_DATA = 13;
// Colyseus declines compression, so neither server is offered it.
const PLAIN = { perMessageDeflate: false };

const [kind, url, staffToken] = process.argv.slice(2);
const socketUrl = url.replace("http", "ws");
let answered = 0;

/** @param {string} path @param {object} body */
async function post(path, body) {
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${staffToken}` };
  return (await fetch(url + path, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

/** @param {string} heroId @returns {() => object} */
function commandsFor(heroId) {
  let spent = false;
  return () => {
    spent = !spent;
    const id = newCommandId();
    return spent
      ? { type: "spend_sp", id, heroId, stat: "hp", points: 1 }
      : { type: "reset_sp", id, heroId };
  };
}

async function sagwan() {
  const { token } = await post("/v1/auth/guest", { deviceId: randomUUID() });
  const socket = new WebSocket(`${socketUrl}/v1/ws`, PLAIN);
  /** @param {object} message */
  const send = (message) => socket.send(JSON.stringify(message));
  /** @type {(() => object) | undefined} */
  let next;
  socket.on("open", () => {
    send({ type: "hello", token });
    send({ type: "create_hero", id: "create", name: "Bot", class: "warrior" });
  });
  socket.on("message", async (/** @type {Buffer} */ frame) => {
    const start = frame.toString("latin1", 0, 14);
    if (start === '{"type":"error') throw new Error(frame.toString());
    if (start !== '{"type":"ack",') return;
    if (!next) {
      const { id } = JSON.parse(frame.toString()).hero;
      await post(`/v1/staff/heroes/${id}/grants`, { id, xp: 5250, reason: "a benchmark" });
      next = commandsFor(id);
    }
    answered += 1;
    send(next());
  });
}

async function colyseus() {
  const { room, sessionId } = await post("/matchmake/joinOrCreate/heroes", {});
  const address = `${socketUrl}/${room.processId}/${room.roomId}?sessionId=${sessionId}`;
  const socket = new WebSocket(address, PLAIN);
  const prefix = Buffer.concat([Buffer.of(ROOM_DATA), pack("command")]);
  const next = commandsFor(sessionId);
  socket.on("message", (/** @type {Buffer} */ frame) => {
    if (frame[0] === JOIN_ROOM) socket.send(Buffer.of(JOIN_ROOM));
    else if (frame[0] === ROOM_DATA) answered += 1;
    else return;
    socket.send(Buffer.concat([prefix, pack(next())]));
  });
}

for (let count = 0; count < SOCKETS; count += 1) await (kind === "sagwan" ? sagwan : colyseus)();
await sleep(WARM_UP_MS);
console.log("measuring");
const [before, beganAt] = [answered, performance.now()];
await sleep(MEASURE_MS);
console.log(((answered - before) * 1000) / (performance.now() - beganAt));
process.exit(0);
