import { Option, type Command } from "commander";

export function addKeysCommands(program: Command): void {
  const keys = program.command("keys").description("make, list and revoke stored API keys");
  const actions = () => import("./actions.ts");

  keys
    .command("create")
    .description("make a key, and print its secret, which cannot be shown again")
    .argument("<name>", "who or what will use it")
    .addOption(
      new Option("--role <role>", "admin, editor, service or reader").makeOptionMandatory(),
    )
    .option("--json", "print one JSON document")
    .action(async (name: string, options: { role: string; json?: boolean }) =>
      (await actions()).create(name, options),
    );

  keys
    .command("list")
    .description("list the stored keys, revoked ones included, oldest first")
    .option("--json", "print one JSON document")
    .action(async (options: { json?: boolean }) => (await actions()).list(options));

  keys
    .command("revoke")
    .description("stop a key on every instance within five seconds")
    .argument("<id>", "the key's id, which starts with key_")
    .action(async (id: string) => (await actions()).revoke(id));
}
