// A backup is JSON Lines in gzip: the manifest, then a page of rows on each line. gzip's checksum and
// length, at its end, show whether it is whole.
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { pipeline as connect } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import { z } from "zod";
import type { Manifest, Page } from "../../db/backup/catalog.ts";
import { OperatorError } from "../../domain/fault.ts";
import type { Write } from "../whole-file.ts";

const FORMAT = 1;
/** How every backup starts, whatever its format. */
const SIGNATURE = '{"coupondBackup":';
const LINE_FEED = 10;
const CHUNK_BYTES = 256 * 1024;

const firstLine = z.object({
  coupondBackup: z.literal(FORMAT),
  takenAt: z.iso.datetime(),
  migrations: z.array(z.object({ name: z.string(), checksum: z.string() })).min(1),
  tables: z.array(
    z.object({ name: z.string(), columns: z.array(z.string()), rows: z.int().nonnegative() }),
  ),
  sequences: z.array(z.object({ name: z.string(), lastValue: z.string() })),
});

export function writeBackup(
  write: Write,
  manifest: Manifest,
  pages: AsyncIterable<Page>,
): Promise<void> {
  async function* lines(): AsyncGenerator<string> {
    yield `${JSON.stringify({ coupondBackup: FORMAT, ...manifest })}\n`;
    for await (const page of pages) yield `${page}\n`;
  }
  return pipeline(lines, createGzip({ level: 1, chunkSize: CHUNK_BYTES }), write);
}

/** Reads the file through once, so that a damaged one is refused before any database is touched. */
export async function openBackup(
  path: string,
): Promise<{ manifest: Manifest; pages: AsyncIterator<Page> }> {
  const file = await stat(path).catch((error: Error) => cannotRead(path, error));
  if (!file.isFile()) throw new OperatorError(`Cannot read ${path}: it is not a plain file.`);

  let start = "";
  for await (const chunk of chunksOf(path)) {
    start ||= chunk.toString("utf8", 0, SIGNATURE.length);
    if (start !== SIGNATURE) break;
  }
  if (start !== SIGNATURE) throw new OperatorError(`${path} is not a backup that coupond took.`);

  const pages = linesOf(path);
  try {
    return { manifest: firstLine.parse(JSON.parse((await pages.next()).value)), pages };
  } catch {
    throw new OperatorError(
      `${path} is in a format that this coupond does not know. Restore it with the coupond that took it, or a later one.`,
    );
  }
}

async function* chunksOf(path: string): AsyncGenerator<Buffer> {
  try {
    // A failure of either stream ends the loop over the last.
    yield* connect(createReadStream(path), createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
  } catch (error) {
    cannotRead(path, error as Error);
  }
}

/** Not readline, which reads a thousand lines ahead: here a line is a page. */
async function* linesOf(path: string): AsyncGenerator<string> {
  const pieces: Buffer[] = [];
  for await (let chunk of chunksOf(path)) {
    for (let end; (end = chunk.indexOf(LINE_FEED)) >= 0; chunk = chunk.subarray(end + 1)) {
      yield Buffer.concat([...pieces.splice(0), chunk.subarray(0, end)]).toString();
    }
    pieces.push(chunk);
  }
}

function cannotRead(path: string, { syscall, message }: NodeJS.ErrnoException): never {
  throw new OperatorError(
    syscall
      ? `Cannot read ${path}: ${message}`
      : `${path} is damaged, cut off or not a backup (gzip: ${message}). Nothing was changed.`,
  );
}
