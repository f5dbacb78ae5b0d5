// The little that the socket server has to know of PostgreSQL's wire protocol.
import type { Socket } from "node:net";

/** The messages that open a connection have no type: they begin with the high byte of a length. */
export const UNTYPED = 0;
const QUERY = "Q".charCodeAt(0);
const SYNC = "S".charCodeAt(0);
const TERMINATE = "X".charCodeAt(0);
const CANCEL_CODE = 80877102;

/** Yields whole requests only, so that a client that dies in the middle of one leaves no trace. */
export async function* requestsFrom(socket: Socket): AsyncGenerator<Buffer> {
  let pending = Buffer.alloc(0);
  try {
    for await (const chunk of socket) {
      pending = Buffer.concat([pending, chunk]);
      for (let length; (length = requestLength(pending)); pending = pending.subarray(length)) {
        yield pending.subarray(0, length);
      }
      if (pending[0] === TERMINATE) return;
    }
  } catch {
    // A broken connection ends like a closed one.
  }
}

/** The length of the messages up to the first that asks for an answer, or 0 if it is yet to come. */
function requestLength(bytes: Buffer): number {
  for (let end = 0; end + 5 <= bytes.length;) {
    const type = bytes[end];
    if (type !== UNTYPED) end += 1;
    end += bytes.readUInt32BE(end);
    if (end <= bytes.length && (type === UNTYPED || type === QUERY || type === SYNC)) return end;
  }
  return 0;
}

/** Of the untyped messages, only the start-up one carries protocol version 3. */
export const isStartup = (message: Buffer): boolean =>
  message.length > 8 && message.readUInt16BE(4) === 3;

/** A request to cancel a statement. It expects no answer, and none can be interrupted here. */
export const isCancel = (message: Buffer): boolean =>
  message.length > 8 && message.readUInt32BE(4) === CANCEL_CODE;

/** Whether the last message is ReadyForQuery: "Z", a length of 5, and the transaction's status. */
export const endsReady = (reply: Buffer): boolean =>
  reply.toString("latin1", reply.length - 6, reply.length - 1) === "Z\0\0\0\x05";

/** The ErrorResponse that a server sends before it closes a connection. */
export function fatalError(sqlState: string, text: string): Buffer {
  const message = Buffer.from(`E....SFATAL\0VFATAL\0C${sqlState}\0M${text}\0\0`);
  message.writeUInt32BE(message.length - 1, 1);
  return message;
}
