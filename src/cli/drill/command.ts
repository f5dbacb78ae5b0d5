import { z } from "zod";
import { readConfig } from "../../config.ts";
import { OperatorError } from "../../domain/fault.ts";
import { check } from "../../domain/input/check.ts";
import { whole } from "../../domain/input/values.ts";
import { isRefusal } from "../../domain/result.ts";
import { withCleanUp } from "../clean-up.ts";
import { createSender, type Send } from "./client.ts";
import { archiveCoupon, createCoupon, greet, readCoupon } from "./operations.ts";
import { runSale, type Plan, type Sale } from "./sale.ts";
import { findTarget, type Target } from "./target.ts";
import { withThrowawayServer } from "./throwaway.ts";
import { describeVerdict, verdictOn } from "./verdict.ts";

export interface DrillOptions {
  users: string;
  quantity?: string;
  connections: string;
  json?: boolean;
}

/** Every answer is kept until the verdict. */
const MOST_USERS = 500_000;

const planInput = z.object({
  users: whole(1, MOST_USERS),
  quantity: whole(1, MOST_USERS).optional(),
  connections: whole(1, 1_000),
});

export async function drill(urls: string[], options: DrillOptions): Promise<void> {
  const plan = planOf(options);
  const sale =
    urls.length === 0
      ? await withThrowawayServer((target) => drillThrowaway(target, plan))
      : await drillService(await findTarget(urls, readConfig()), plan);

  const verdict = verdictOn(sale);
  console.log(options.json ? JSON.stringify(verdict, null, 2) : describeVerdict(verdict));
  if (!verdict.ok) process.exitCode = 1;
}

function planOf(options: DrillOptions): Plan {
  const input = check(planInput, {
    users: Number(options.users),
    quantity: options.quantity && Number(options.quantity),
    connections: Number(options.connections),
  });
  if (isRefusal(input)) throw new OperatorError(input.message);
  return { ...input, quantity: input.quantity ?? Math.ceil(input.users / 2) };
}

async function drillThrowaway(target: Target, plan: Plan): Promise<Sale> {
  const send = roundRobin(await connect(target));
  return runSale(send, (await createCoupon(send, plan.quantity)).id, plan);
}

async function drillService(target: Target, plan: Plan): Promise<Sale> {
  const instances = await connect(target);
  const send = roundRobin(instances);
  let created: Promise<string> | undefined;
  return withCleanUp(
    async () => {
      created = createCoupon(send, plan.quantity).then(({ id }) => id);
      const id = await created;
      await Promise.all(instances.map((instance) => readCoupon(instance, id)));
      return runSale(send, id, plan);
    },
    async () => {
      const id = await created?.catch(() => undefined);
      if (id) await archiveThroughAny(instances, id);
    },
  );
}

async function connect({ endpoints, key }: Target): Promise<Send[]> {
  const instances = endpoints.map((endpoint) => createSender(endpoint, key));
  await Promise.all(instances.map(greet));
  return instances;
}

function roundRobin(instances: Send[]): Send {
  let turn = 0;
  return (query, variables) => instances[turn++ % instances.length]!(query, variables);
}

/** The drill may have failed because one of the instances is down. */
async function archiveThroughAny(instances: Send[], id: string): Promise<void> {
  await Promise.any(instances.map((instance) => archiveCoupon(instance, id))).catch(() => {
    console.error(`coupond: The drill's private coupon ${id} could not be archived.`);
    process.exitCode = 1;
  });
}
