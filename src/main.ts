#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { Option, program } from "commander";
import { addBackupCommands } from "./cli/backup/command.ts";
import { addCodesCommands } from "./cli/codes/command.ts";
import type { DrillOptions } from "./cli/drill.ts";
import type { ExportOptions } from "./cli/export.ts";
import { addKeysCommands } from "./cli/keys/command.ts";
import { addPruneCommand } from "./cli/prune/command.ts";
import { addReportCommand } from "./cli/report/command.ts";
import { OperatorError } from "./domain/fault.ts";

const manifest = readFileSync(new URL("../package.json", import.meta.url), "utf8");
const { description, version } = JSON.parse(manifest) as { description: string; version: string };

// Each command loads only what it needs, so the small ones start quickly.
program.name("coupond").description(description).version(version).showHelpAfterError();

program
  .command("serve")
  .description("run the service, on DATABASE_URL or else on an embedded database")
  .action(async () => (await import("./cli/serve.ts")).serve());

program
  .command("migrate")
  .description("bring the database's tables up to date, as serve does when it starts")
  .action(async () => (await import("./cli/migrate.ts")).migrateCommand());

program
  .command("token")
  .description("print an end user's JWT, for testing")
  .argument("<user>", "the user's id")
  .option("--minutes <n>", "how long it lasts", "60")
  .action(async (user: string, options: { minutes: string }) =>
    (await import("./cli/token.ts")).printToken(user, options.minutes),
  );

program
  .command("verify")
  .description("recompute stock, limits and redemptions from the rows, and name each mismatch")
  .option("--json", "print one JSON document")
  .action(async (options: { json?: boolean }) => (await import("./cli/verify.ts")).verify(options));

program
  .command("drill")
  .description("run a flash sale on a private coupon, and judge whether the promises held")
  .argument("[urls...]", "instances of one service (default: a throwaway server)")
  .option("--users <n>", "how many shoppers come", "10000")
  .option("--quantity <n>", "how many units there are (default: half of the users)")
  .option("--connections <n>", "how many requests are in flight", "128")
  .option("--json", "print one JSON document")
  .action(async (urls: string[], options: DrillOptions) =>
    (await import("./cli/drill.ts")).drill(urls, options),
  );

program
  .command("export")
  .description("write a coupon's claims and redemptions, or all that is stored about a user")
  .argument("[coupon]", "the coupon's id or promo code")
  .option("--coupon <id>", "the same, as an option")
  .option("--user <id>", "a user's claims and events instead, as one JSON document")
  .addOption(
    new Option("--format <format>", "(default: jsonl for a .jsonl file, or else csv)").choices([
      "csv",
      "jsonl",
    ]),
  )
  .option("-o, --output <file>", "write to a file instead of stdout")
  .action(async (coupon: string | undefined, options: ExportOptions) =>
    (await import("./cli/export.ts")).exportCommand(coupon, options),
  );

addCodesCommands(program);
addReportCommand(program);
addKeysCommands(program);
addPruneCommand(program);
addBackupCommands(program);

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof OperatorError)) throw error;
  console.error(`coupond: ${error.message}`);
  process.exit(1);
}
