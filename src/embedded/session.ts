import type { PGlite } from "@electric-sql/pglite";

/** Sole use of the database's one session. */
export type Turn = {
  /** Runs messages of the wire protocol, and resolves with the reply. */
  exchange(messages: Buffer): Promise<Buffer>;
  inTransaction(): boolean;
  /** Rolls back whatever is still open, and lets the next in line go. */
  end(): Promise<void>;
};

export type TakeTurn = () => Promise<Turn>;

/** Hands out turns in the order they are asked for. */
export function shareSession(database: PGlite): TakeTurn {
  let last = Promise.resolve();

  async function exchange(messages: Buffer): Promise<Buffer> {
    const reply: Buffer[] = [];
    // Each piece is a view of the database's memory, so it has to be copied at once.
    const onRawData = (piece: Uint8Array) => void reply.push(Buffer.from(piece));
    await database.execProtocolRawStream(messages, { onRawData, syncToFs: false });
    return Buffer.concat(reply);
  }

  return async () => {
    const previous = last;
    let next!: () => void;
    last = new Promise((resolve) => (next = resolve));
    await previous;
    return {
      exchange,
      inTransaction: () => database.isInTransaction(),
      async end() {
        if (database.isInTransaction()) await database.exec("ROLLBACK");
        next();
      },
    };
  };
}
