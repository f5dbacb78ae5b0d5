// Shares PGlite's one session among clients, a transaction at a time, in the order they ask.
import type { PGlite } from "@electric-sql/pglite";
import { bringBack, dropObjects, newSessionState, putAway } from "./session-state.ts";
import type { SessionState } from "./session-state.ts";

/** Sole use of the session. */
export type Turn = {
  /** Runs messages of the wire protocol, and resolves with the reply. */
  exchange(messages: Buffer): Promise<Buffer>;
  inTransaction(): boolean;
  /** Rolls back whatever is still open, and passes the session on. */
  end(): Promise<void>;
};

export type SessionClient = {
  takeTurn(): Promise<Turn>;
  /** Drops whatever this client left in the session. */
  leave(): Promise<void>;
};

export type SharedSession = { join(): SessionClient };

export function shareSession(database: PGlite): SharedSession {
  const states = new Set<SessionState>();
  /** Whose settings are in force. A client that has the session to itself never pays for a switch. */
  let current: SessionState | undefined;
  let queue = Promise.resolve();

  async function acquire(): Promise<() => void> {
    const previous = queue;
    let release!: () => void;
    queue = new Promise((resolve) => (release = resolve));
    await previous;
    return release;
  }

  async function vacate(): Promise<void> {
    const last = current;
    if (!last) return;
    current = undefined;
    const others = [...states].filter((state) => state !== last);
    await putAway(database, last, others).catch((error: Error) => (last.lost = error));
  }

  async function exchange(messages: Buffer): Promise<Buffer> {
    const reply: Buffer[] = [];
    // Each piece is a view of the database's memory, so it has to be copied at once.
    const onRawData = (piece: Uint8Array) => void reply.push(Buffer.from(piece));
    await database.execProtocolRawStream(messages, { onRawData, syncToFs: false });
    return Buffer.concat(reply);
  }

  async function takeTurn(state: SessionState): Promise<Turn> {
    const release = await acquire();
    try {
      if (current !== state) {
        await vacate();
        current = state;
        await bringBack(database, state);
      }
    } catch (error) {
      release();
      throw error;
    }
    return {
      exchange,
      inTransaction: () => database.isInTransaction(),
      async end() {
        if (database.isInTransaction()) await database.exec("ROLLBACK");
        release();
      },
    };
  }

  async function leave(state: SessionState): Promise<void> {
    const release = await acquire();
    await vacate();
    await dropObjects(database, state);
    states.delete(state);
    release();
  }

  return {
    join() {
      const state = newSessionState();
      states.add(state);
      return { takeTurn: () => takeTurn(state), leave: () => leave(state) };
    },
  };
}
