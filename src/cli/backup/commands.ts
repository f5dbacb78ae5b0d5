import { readConfig } from "../../config.ts";
import type { Manifest, Page } from "../../db/backup/catalog.ts";
import { withAllRows } from "../../db/backup/read.ts";
import { planMigrations, restoreRows } from "../../db/backup/restore.ts";
import { counted, startProgress } from "../output.ts";
import { withLongRead, withOwnDatabaseUrl } from "../storage.ts";
import { withWholeFile } from "../whole-file.ts";
import { openBackup, writeBackup } from "./file.ts";

export async function backup(path: string): Promise<void> {
  const config = readConfig();
  let contents = "";
  await withWholeFile(path, (write) =>
    withLongRead(config, (url, taken) =>
      withAllRows(url, (manifest, pages) => {
        taken();
        contents = describe(manifest);
        const progress = startProgress("Backing up", totalRows(manifest));
        async function* tracked(): AsyncGenerator<Page> {
          for await (const { page, rows } of pages) {
            yield page;
            progress.advance(rows);
          }
        }
        return writeBackup(write, manifest, tracked()).finally(progress.clear);
      }),
    ),
  );
  console.log(`Backed up ${contents}, to ${path}.`);
}

export async function restore(path: string): Promise<void> {
  const config = readConfig();
  const saved = await openBackup(path);
  const migrations = await planMigrations(saved.manifest);

  const progress = startProgress("Restoring", totalRows(saved.manifest));
  const leftOut: string[] = [];
  await withOwnDatabaseUrl(config, (url) =>
    restoreRows(url, migrations, saved, {
      onRows: progress.advance,
      onLoaded() {
        progress.clear();
        if (process.stderr.isTTY) console.error("Building the indexes.");
      },
      onLeftOut: (name) => leftOut.push(JSON.stringify(name)),
    }),
  ).finally(progress.clear);

  const target = config.DATABASE_URL
    ? "PostgreSQL"
    : `the embedded database in ${config.COUPOND_DATA_DIR}`;
  console.log(`Restored ${describe(saved.manifest)}, into ${target}.`);
  if (leftOut.length > 0) {
    console.error(`Left out the columns that coupond did not make: ${leftOut.join(", ")}.`);
  }
}

function totalRows({ tables }: Manifest): number {
  return tables.reduce((total, { rows }) => total + rows, 0);
}

function describe({ tables, takenAt }: Manifest): string {
  const rowsOf = (table: string): number => tables.find(({ name }) => name === table)?.rows ?? 0;
  return `${counted(rowsOf("coupons"), "coupon")} and ${counted(rowsOf("claims"), "claim")}, as of ${takenAt}`;
}
