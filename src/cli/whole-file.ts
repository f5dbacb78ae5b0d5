import { randomBytes } from "node:crypto";
import { lstatSync, openSync, createWriteStream } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { OperatorError } from "../domain/fault.ts";
import { withCleanUp } from "./clean-up.ts";
import { cannotWrite, print } from "./output.ts";

export type Write = (chunks: AsyncIterable<string>) => Promise<void>;

/** Writes to the file that `--output` names, or else to stdout. */
export function withOutput(
  path: string | undefined,
  work: (write: Write) => Promise<void>,
): Promise<void> {
  return path ? withWholeFile(path, work) : work(print);
}

/** The file appears whole or not at all. A path that will not do fails before the work starts. */
export function withWholeFile(path: string, work: (write: Write) => Promise<void>): Promise<void> {
  const draft = `${path}.${randomBytes(4).toString("hex")}.partial`;

  async function writeAndRename(): Promise<void> {
    // A rename would replace a link or a device, and not write through it.
    if (lstatSync(path, { throwIfNoEntry: false })?.isFile() === false) {
      throw new OperatorError(`Cannot write ${path}: it is not a plain file.`);
    }
    // For its owner only: the claim codes in it can be spent.
    const fd = openSync(draft, "wx", 0o600);
    await work((chunks) => pipeline(chunks, createWriteStream(draft, { fd, flush: true })));
    await rename(draft, path);
  }

  return withCleanUp(writeAndRename, () => rm(draft, { force: true })).catch(
    (error: NodeJS.ErrnoException) => cannotWrite(path, error),
  );
}
