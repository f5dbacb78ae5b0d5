import { secondsOf } from "../load/timing.js";
import { launchProduct } from "../servers/product.js";
import { withStorage } from "../servers/storage.js";
import { peakResidentMb } from "../servers/usage.js";
import { target } from "./target.js";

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

/** Each rush is on a new folder, so its peak includes a first start. */
const EMBEDDED_PEAKS = {
  "first start": "Start embedded, first time",
  "first start and a rush": "One hot coupon, embedded database",
};

export const START_UP = {
  trials: [trial("Start on PostgreSQL", {}), trial("Start embedded", { embedded: true })],
  targets: Object.entries(EMBEDDED_PEAKS).map(([when, label]) =>
    target(
      `Peak memory of the embedded server, ${when}`,
      (figures) => figures.get(label)?.rss,
      "under",
      512,
      " MB",
    ),
  ),
};
