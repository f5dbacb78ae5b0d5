import type { Command } from "commander";

export function addBackupCommands(program: Command): void {
  program
    .command("backup")
    .description("write all the data to one file, as of one instant, while the service runs")
    .argument("<file>", "where to write it, such as coupond.backup")
    .action(async (file: string) => (await import("./actions.ts")).backup(file));

  program
    .command("restore")
    .description("load a backup into an empty database: DATABASE_URL, or else the embedded one")
    .argument("<file>", "a file that `coupond backup` wrote")
    .action(async (file: string) => (await import("./actions.ts")).restore(file));
}
