import { IncomingMessage } from "node:http";

/**
 * A request that counts as an upgrade only if it asks for a WebSocket. Node 20 hands over every
 * upgrade once there is a listener, and some clients, Java's among them, offer h2c on each request.
 */
export class Incoming extends IncomingMessage {
  declare private offersUpgrade: boolean;

  get upgrade(): boolean {
    return this.offersUpgrade && this.headers.upgrade?.toLowerCase() === "websocket";
  }

  set upgrade(offered: boolean) {
    this.offersUpgrade = offered;
  }
}
