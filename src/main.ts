#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { Option, program } from "commander";
import { addCodesCommands } from "./cli/codes/subcommands.ts";
import type { DrillOptions } from "./cli/drill/command.ts";
import type { ExportOptions } from "./cli/export/command.ts";
import type { PruneOptions } from "./cli/prune.ts";
import type { ReportOptions } from "./cli/report/command.ts";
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
    (await import("./cli/drill/command.ts")).drill(urls, options),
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
    (await import("./cli/export/command.ts")).exportCommand(coupon, options),
  );

addCodesCommands(program);

program
  .command("report")
  .description("write each coupon's claims, redemptions and money, by day and currency")
  .option(
    "--from <day>",
    'the first day, such as 2027-03-01 or "30 days ago" (default: all so far)',
  )
  .option("--to <day>", "the last day, which is included (default: today)")
  .option("--time-zone <zone>", "the IANA time zone of the days", "UTC")
  .option("--coupon <id>", "only the coupon with this id or promo code")
  .addOption(
    new Option("--format <format>", "(default: csv for a .csv file, or else table)").choices([
      "table",
      "csv",
    ]),
  )
  .option("-o, --output <file>", "write to a file instead of stdout")
  .action(async (options: ReportOptions) =>
    (await import("./cli/report/command.ts")).report(options),
  );

const keys = program.command("keys").description("make, list and revoke stored API keys");
const keyCommands = () => import("./cli/keys.ts");

keys
  .command("create")
  .description("make a key, and print its secret, which cannot be shown again")
  .argument("<name>", "who or what will use it")
  .addOption(new Option("--role <role>", "admin, editor, service or reader").makeOptionMandatory())
  .option("--json", "print one JSON document")
  .action(async (name: string, options: { role: string; json?: boolean }) =>
    (await keyCommands()).create(name, options),
  );

keys
  .command("list")
  .description("list the stored keys, revoked ones included, oldest first")
  .option("--json", "print one JSON document")
  .action(async (options: { json?: boolean }) => (await keyCommands()).list(options));

keys
  .command("revoke")
  .description("stop a key on every instance within five seconds")
  .argument("<id>", "the key's id, which starts with key_")
  .action(async (id: string) => (await keyCommands()).revoke(id));

program
  .command("prune")
  .description("delete old events, in small steps, while the service runs")
  .requiredOption("--before <time>", 'delete events older than this: 2026-01-31, or "90 days ago"')
  .option("--dry-run", "say what would be deleted, and delete nothing")
  .action(async (options: PruneOptions) => (await import("./cli/prune.ts")).prune(options));

program
  .command("backup")
  .description("write all the data to one file, as of one instant, while the service runs")
  .argument("<file>", "where to write it, such as coupond.backup")
  .action(async (file: string) => (await import("./cli/backup/commands.ts")).backup(file));

program
  .command("restore")
  .description("load a backup into an empty database: DATABASE_URL, or else the embedded one")
  .argument("<file>", "a file that `coupond backup` wrote")
  .action(async (file: string) => (await import("./cli/backup/commands.ts")).restore(file));

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof OperatorError)) throw error;
  console.error(`coupond: ${error.message}`);
  process.exit(1);
}
