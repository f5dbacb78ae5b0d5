// Sends several statements in one write, and reads their answers in one read. So a transaction with its
// own settings takes one round trip and not four, and holds no lock while it waits for this process.
import { hash } from "node:crypto";
import type pg from "pg";

export interface Statement {
  text: string;
  values?: readonly unknown[];
  /** Keep its plan on the connection, so that later runs are neither parsed nor planned. */
  prepare?: boolean;
}

export interface Answer {
  /** The cells of the last row, as text. */
  row: string[] | undefined;
  rowCount: number;
}

/** Only constant texts are prepared, so both of these stay small. */
const names = new Map<string, string>();
const preparedOn = new WeakMap<pg.ClientBase, Set<string>>();

/** The name follows from the text, so behind a pooler it can never stand for another statement. */
function nameOf(text: string): string {
  let name = names.get(text);
  if (!name) names.set(text, (name = `coupond_${hash("sha1", text)}`));
  return name;
}

const toText = (value: unknown): string | null =>
  value instanceof Date ? value.toISOString() : (value?.toString() ?? null);

/** Gives one answer for each statement. After an error, the server skips the rest. */
export function roundTrip(client: pg.ClientBase, statements: Statement[]): Promise<Answer[]> {
  const prepared = preparedOn.get(client) ?? new Set<string>();
  const answers: Answer[] = [];
  let row: Answer["row"];
  const named = statements.map(({ text, prepare }) => (prepare ? nameOf(text) : ""));

  function submit(connection: pg.Connection): void {
    connection.stream.cork();
    for (const [n, { text, values = [] }] of statements.entries()) {
      const name = named[n] as string;
      if (!prepared.has(name)) {
        // The session may have it from another client, or from a round trip that failed.
        if (name) connection.close({ type: "S", name }, true);
        connection.parse({ name, text, types: [] }, true);
      }
      connection.bind({ statement: name, values: values.map(toText) }, true);
      connection.execute({}, true);
    }
    connection.sync();
    connection.stream.uncork();
  }

  return new Promise((resolve, reject) => {
    client.query({
      submit,
      handleDataRow: ({ fields }: { fields: string[] }) => (row = fields),
      handleCommandComplete({ text: tag }: { text: string }) {
        answers.push({ row, rowCount: Number(tag.slice(tag.lastIndexOf(" "))) });
        row = undefined;
      },
      handleError: reject,
      handleReadyForQuery() {
        for (const name of named) if (name) prepared.add(name);
        preparedOn.set(client, prepared);
        resolve(answers);
      },
    });
  });
}
