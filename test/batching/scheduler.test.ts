import { afterEach, beforeEach, describe, expect, jest, test } from "@jest/globals";
import fc from "fast-check";
import { fakeDatabase, LOCK_TIMEOUT_MS, WRITE_MS } from "./fake-database.ts";

beforeEach(() => void jest.useFakeTimers({ doNotFake: ["nextTick"] }));
afterEach(() => void jest.useRealTimers());

const pass = (ms) => jest.advanceTimersByTimeAsync(ms);
const range = (count) => [...Array(count).keys()];
const namesIn = (db) => db.batches.map(({ names }) => names.join(" "));

describe("batches", () => {
  test("a lone job starts with no delay", async () => {
    const db = fakeDatabase();
    db.submit("a", ["A"]);
    await pass(0);
    expect(db.batches).toMatchObject([{ names: ["a"], lockFirst: false, waitFor: undefined }]);
  });

  test("jobs that arrive during a write share the next, in order, and get their own answers", async () => {
    const db = fakeDatabase();
    for (const name of "abcd") {
      db.submit(name, ["A"]);
      await pass(1);
    }
    await pass(100);
    expect(namesIn(db)).toEqual(["a", "b c d"]);
    expect(db.answers).toEqual({ a: "wrote a", b: "wrote b", c: "wrote c", d: "wrote d" });
  });

  test("rows share a batch", async () => {
    const db = fakeDatabase();
    for (const name of "abcd") {
      db.submit(name, [name]);
      await pass(1);
    }
    await pass(100);
    expect(namesIn(db)).toEqual(["a", "b c d"]);
  });

  test("a second batch starts beside a slow one, and no third", async () => {
    const db = fakeDatabase();
    for (const name of "abc") {
      db.locked.add(name);
      db.submit(name, [name]);
      await pass(name === "c" ? 5 : 21);
    }
    expect([...db.running].map(({ names }) => names)).toEqual([["a"], ["b"]]);
  });

  test("a long queue is written a thousand requests at a time", async () => {
    const db = fakeDatabase();
    for (const n of range(25)) db.submit(n, ["A"], { requests: range(100) });
    await pass(100);
    expect(db.batches.map(({ jobs }) => jobs.length)).toEqual([10, 10, 5]);
  });

  const large = { requests: range(1000), writeMs: 50 };
  const runningIn = (db) => [...db.running].map(({ names }) => names.join(" "));

  test("a large job overlaps the slow batch before it on its row, and a small one does not", async () => {
    for (const [second, running] of [
      [large, ["a", "b"]],
      [{}, ["a"]],
    ]) {
      const db = fakeDatabase();
      db.submit("a", ["A"], large);
      db.submit("b", ["A"], second);
      await pass(30);
      expect(runningIn(db)).toEqual(running);
      await pass(200);
    }
  });

  test("a backlog of small jobs starts a second batch at once, on the same row or on others", async () => {
    for (const rowOf of [() => "A", String]) {
      const db = fakeDatabase();
      db.submit("first", ["A"]);
      await pass(1);
      for (const n of range(69)) db.submit(n, [rowOf(n)]);
      await pass(1);
      expect(db.running.size).toBe(1);
      db.submit(69, [rowOf(69)]);
      await pass(1);
      expect([...db.running].map(({ jobs }) => jobs.length)).toEqual([1, 70]);
      await pass(100);
    }
  });

  test("another row goes before an overlap, and without it", async () => {
    const db = fakeDatabase();
    db.submit("a", ["A"], large);
    await pass(5);
    db.submit("b", ["A"], large);
    db.submit("c", ["C"]);
    await pass(20);
    expect(runningIn(db)).toEqual(["a", "c"]);
  });

  test("a row that may not overlap has its large jobs take turns", async () => {
    const db = fakeDatabase({ mayOverlap: () => false });
    for (const name of "abcdef") db.submit(name, ["A"], large);
    const atOnce = [];
    db.onBatch = () => atOnce.push(db.running.size);
    await pass(1000);
    expect(db.written.toSorted()).toEqual([..."abcdef"]);
    expect(new Set(atOnce)).toEqual(new Set([1]));
  });

  test("a job that must be alone is, and keeps its place", async () => {
    const db = fakeDatabase();
    for (const name of "abcde") db.submit(name, ["A"], { alone: name === "c" });
    await pass(100);
    expect(namesIn(db)).toEqual(["a b", "c", "d e"]);
  });

  test("a full queue refuses its own row's jobs, and no other's", async () => {
    const db = fakeDatabase({ maxQueue: 2 });
    for (const name of "abc") db.submit(name, ["A"]);
    db.submit("d", ["B"]);
    await pass(100);
    expect(db.answers).toEqual({ a: "wrote a", b: "wrote b", c: "OVERLOADED", d: "wrote d" });
  });
});

describe("failures", () => {
  test("a batch that loses a race locks first the next time", async () => {
    const db = fakeDatabase();
    db.submit("a", ["A"], { fault: "race" });
    db.submit("b", ["A"]);
    await pass(100);
    expect(db.batches.map(({ lockFirst }) => lockFirst)).toEqual([false, true]);
    expect(db.written).toEqual(["a", "b"]);
  });

  test("halving finds a job that the database rejects, and the rest are written in order", async () => {
    const db = fakeDatabase();
    for (const n of range(64)) db.submit(n, ["A"], { fault: n === 41 && "rejected" });
    await pass(500);
    expect(db.answers[41]).toBe("Rejection");
    expect(db.written).toEqual(range(64).toSpliced(41, 1));
    expect(db.batches).toHaveLength(1 + 2 * Math.log2(64));
  });

  test("a job that always loses gives up at the lock timeout, and fails no other", async () => {
    const db = fakeDatabase();
    for (const name of "abc") db.submit(name, ["A"], { fault: name === "a" && "conflict" });
    await pass(LOCK_TIMEOUT_MS - 100);
    expect(db.answers).toEqual({ b: "wrote b", c: "wrote c" });
    await pass(200);
    expect(db.answers.a).toBe("Contention");
  });

  test("a batch that may have been committed is not run again", async () => {
    const db = fakeDatabase();
    db.submit("a", ["A"], { fault: "outage" });
    db.submit("b", ["B"]);
    await pass(500);
    expect(namesIn(db)).toEqual(["a b"]);
    expect(db.answers).toEqual({ a: "Error", b: "Error" });
  });
});

describe("a locked row", () => {
  function withLocked(rows, options?) {
    const db = fakeDatabase(options);
    for (const row of rows) db.locked.add(row);
    return db;
  }

  test("is waited for apart from the others, until it is free", async () => {
    const db = withLocked(["L"]);
    db.submit("stuck", ["L"]);
    db.submit("free", ["A"]);
    await pass(500);
    expect(db.written).toEqual(["free"]);
    expect([...db.running]).toMatchObject([{ names: ["stuck"], waitFor: "L" }]);

    db.locked.clear();
    await pass(100);
    db.submit("later", ["L"]);
    await pass(100);
    expect(db.written).toEqual(["free", "stuck", "later"]);
    expect(db.batches.at(-1)).toMatchObject({ lockFirst: false, waitFor: undefined });
  });

  test("holds up a job that needs it second, but not the lane of that job's first row", async () => {
    const db = withLocked(["L"]);
    for (const n of range(12)) db.submit(n, ["A", "L"], { alone: true });
    db.submit("free", ["A"]);
    await pass(LOCK_TIMEOUT_MS / 10);
    expect(db.answers).toEqual({ free: "wrote free" });
  });

  test("sends a failsIfLocked job back, and at once if the row is known to be locked", async () => {
    const db = withLocked(["L"]);
    db.submit("first", ["A", "L"], { failsIfLocked: true });
    await pass(100);
    db.submit("second", ["A", "L"], { failsIfLocked: true });
    await pass(0);
    expect(db.answers).toEqual({ first: "LockTimeout", second: "LockTimeout" });
    expect(namesIn(db)).toEqual(["first"]);
  });

  test("takes a connection only from the budget, which schedulers share", async () => {
    const lockWaits = { free: 3 };
    const both = [withLocked("JKLM", { lockWaits }), withLocked("JKLM", { lockWaits })];
    for (const db of both) for (const row of "JKLM") db.submit(row, [row]);
    await pass(500);
    expect(both.flatMap((db) => [...db.running])).toHaveLength(3);

    for (const db of both) db.locked.clear();
    await pass(200);
    expect(both.map((db) => db.written.length)).toEqual([4, 4]);
    expect(lockWaits.free).toBe(3);
  });

  test.each([0, 1])("fails its jobs at the lock timeout, with a budget of %i", async (free) => {
    const db = withLocked(["L"], { lockWaits: { free } });
    db.submit("a", ["L"]);
    await pass(LOCK_TIMEOUT_MS - 100);
    expect(db.answers).toEqual({});
    await pass(200);
    expect(db.answers).toEqual({ a: "Contention" });
  });

  test("that another batch finds free again has its jobs written", async () => {
    const db = withLocked(["L", "M"], { lockWaits: { free: 0 } });
    db.submit("waiting", ["L"]);
    await pass(2 * WRITE_MS);
    db.submit("other", ["M", "L"]);
    await pass(4 * WRITE_MS);
    db.locked.delete("L");
    await pass(500);
    expect(db.written).toEqual(["waiting"]);
  });

  test("does not starve a free row, though every batch meets a new locked one", async () => {
    const db = withLocked(range(100).map(String));
    db.submit("free", ["A"]);
    for (const n of range(100)) {
      db.submit(n, [String(n)]);
      await pass(WRITE_MS / 2);
    }
    expect(db.answers.free).toBe("wrote free");
  });
});

test("whatever happens, each job is written at most once and told the truth in bounded time", async () => {
  const row = fc.constantFrom(..."ABCD");
  const job = fc.record({
    rows: fc.uniqueArray(row, { minLength: 1, maxLength: 3 }),
    kind: fc.constantFrom("plain", "plain", "alone", "failsIfLocked"),
    size: fc.constantFrom(1, 1, 1000),
    writeMs: fc.constantFrom(WRITE_MS, WRITE_MS, 30),
    fault: fc.constantFrom(...Array(8).fill(null), "race", "conflict", "rejected", "outage"),
  });
  const step = fc.oneof(
    { weight: 5, arbitrary: fc.record({ job }) },
    { weight: 2, arbitrary: fc.record({ toggle: row }) },
    { weight: 3, arbitrary: fc.record({ ms: fc.constantFrom(1, 10, 20, 40, 60, 300) }) },
  );

  const steps = fc.array(step, { maxLength: 40, size: "max" });
  const property = fc.asyncProperty(steps, fc.nat(2), async (steps, budget) => {
    const db = fakeDatabase({ lockWaits: { free: budget } });
    const most = { waiting: 0, sharing: 0, besideAlone: 0 };
    db.onBatch = ({ jobs }) => {
      const waiting = [...db.running].filter(({ waitFor }) => waitFor).length;
      most.waiting = Math.max(most.waiting, waiting);
      most.sharing = Math.max(most.sharing, db.running.size - waiting);
      if (jobs.some(({ alone }) => alone)) most.besideAlone += jobs.length - 1;
    };
    for (const [n, { job, toggle, ms }] of steps.entries()) {
      if (job) db.submit(n, job.rows, { ...job, [job.kind]: true, requests: range(job.size) });
      if (toggle && !db.locked.delete(toggle)) db.locked.add(toggle);
      if (ms) await pass(ms);
    }
    const jobs = steps.flatMap(({ job }, n) => (job ? { ...job, n } : []));
    for (let ms = 0; ms < 4 * LOCK_TIMEOUT_MS && jobs.some(({ n }) => !db.answers[n]); ms += 100) {
      await pass(100);
    }
    jest.clearAllTimers();

    expect(Object.keys(db.answers).map(Number)).toEqual(jobs.map(({ n }) => n));
    const toldYes = jobs.filter(({ n }) => db.answers[n] === `wrote ${n}`).map(({ n }) => n);
    expect(db.written.toSorted((a, b) => a - b)).toEqual(toldYes);
    for (const { n, kind, fault } of jobs) {
      if (db.answers[n] === "Rejection") expect(fault).toBe("rejected");
      if (db.answers[n] === "LockTimeout") expect(kind).toBe("failsIfLocked");
    }
    expect(most.waiting).toBeLessThanOrEqual(budget);
    expect(most.sharing).toBeLessThanOrEqual(2);
    expect([most.besideAlone, db.lockWaits.free, await db.queueDepth()]).toEqual([0, budget, 0]);
  });
  await fc.assert(property, {
    seed: Number(process.env.FUZZ_SEED ?? 11),
    numRuns: Number(process.env.FUZZ_RUNS ?? 100),
  });
});

test("a job that waits for a row which it did not name fails alone", async () => {
  const db = fakeDatabase();
  db.locked.add("X");
  db.submit("a", ["A"]);
  db.submit("b", ["B"], { unnamedRow: "X" });
  db.submit("c", ["C"]);
  for (const n of range(100)) {
    db.submit(n, ["A"]);
    await pass(10);
  }
  expect(db.answers).toMatchObject({ a: "wrote a", c: "wrote c", 0: "wrote 0" });
  await pass(2 * LOCK_TIMEOUT_MS);
  const failed = Object.entries(db.answers).filter(([name, answer]) => answer !== `wrote ${name}`);
  expect(failed).toEqual([["b", "Contention"]]);
  expect(db.written).toHaveLength(102);
});
