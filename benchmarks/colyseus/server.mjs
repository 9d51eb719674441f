// A Colyseus room that keeps each client's hero in memory, and stores nothing.
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";

class Heroes extends Room {
  onCreate() {
    this.onMessage("command", (client, { id, type }) => {
      const hero = client.userData;
      const spent = type === "spend_sp" ? 1 : 0;
      hero.sp = 14 - spent;
      hero.spUpgrades.hp = spent;
      hero.stats.hp = 400 + 20 * spent;
      hero.version += 1;
      client.send("ack", { id, hero });
    });
  }

  /** @param {import("@colyseus/core").Client} client */
  onJoin(client) {
    client.userData = {
      id: client.sessionId,
      name: "Bot",
      class: "warrior",
      level: 15,
      advancedClass: null,
      tier: 1,
      spUpgrades: { hp: 0, attack: 0, attackSpeed: 0, speed: 0, range: 0 },
      sp: 14,
      xp: 5250,
      stats: { hp: 400, attack: 45, attackIntervalMs: 1000, speed: 168, range: 80 },
      skills: { w: "charge", e: "berserk" },
      image: "warrior.png",
      version: 2,
    };
  }
}

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("heroes", Heroes);
await server.listen(Number(process.argv[2]), "127.0.0.1");
console.log("listening");
