import { secondsOf } from "../load/timing.js";
import { launchProduct } from "../servers/product.js";
import { withStorage } from "../servers/storage.js";
import { peakResidentMb } from "../servers/usage.js";

async function timeStart(bench, env, label) {
  let instance;
  const seconds = await secondsOf(async () => (instance = await launchProduct(bench, env)));
  const rss = peakResidentMb(instance.pid);
  await instance.stop();
  return { table: "job", label, seconds, rss };
}

const trial = (name, options) => ({
  name,
  run: (bench) =>
    withStorage(bench, options, async ({ env }) => [
      await timeStart(bench, env, `${name}, first time`),
      await timeStart(bench, env, `${name}, again`),
    ]),
});

export const START_UP = {
  trials: [trial("Start on PostgreSQL", {}), trial("Start embedded", { embedded: true })],
};
