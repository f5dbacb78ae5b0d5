// Times `coupond backup` beside the running server, and `coupond restore` into a new database.
import assert from "node:assert/strict";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { createDatabase } from "../../test/support/postgres.js";
import { withFolder, withStorage } from "../servers/storage.js";
import { timeCommand } from "./commands.js";
import { history } from "./history.js";

const COUNT_CLAIMS = "SELECT count(*) FROM claims";

const withBackup = (server, work) =>
  withFolder(async (folder) => {
    const file = join(folder, "coupond.backup");
    const [{ count }] = await server.sql(COUNT_CLAIMS);
    return work(file, { ...(await timeCommand(server, ["backup", file])), count });
  });

const backupProbe = {
  name: "coupond backup",
  run: (server) =>
    withBackup(server, async (file, figure) => {
      const { size } = await stat(file);
      return { ...figure, note: `${Math.round(size / figure.count)} bytes a claim` };
    }),
};

const restoreProbe = {
  name: "coupond restore",
  run(server) {
    const url = server.env.DATABASE_URL;
    const postgres = { url, createDatabase: () => createDatabase(url) };
    return withBackup(server, (file, { count }) =>
      withStorage({ postgres }, {}, async (target) => {
        const figure = await timeCommand(target, ["restore", file]);
        assert.deepEqual(await target.sql(COUNT_CLAIMS), [{ count }]);
        return { ...figure, count };
      }),
    );
  },
};

export const BACKUP_WORKLOADS = {
  backup: { trials: [history], probes: [backupProbe, restoreProbe] },
};
