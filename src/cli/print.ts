import { pipeline } from "node:stream/promises";
import { OperatorError } from "../domain/operator-error.ts";

/** Writes to stdout no faster than it is read. A reader that leaves, as `head` does, is no fault. */
export async function print(chunks: AsyncIterable<string>): Promise<void> {
  await pipeline(chunks, process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") cannotWrite("the output", error);
  });
}

/** Names the target when the system refused the write, and passes any other failure on. */
export function cannotWrite(target: string, error: NodeJS.ErrnoException): never {
  throw error.syscall ? new OperatorError(`Cannot write ${target}: ${error.message}`) : error;
}
