// The built program on a small file system of its own, which lives in a mount namespace and goes with it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  appendFileSync,
  existsSync,
  readFileSync,
  rmSync,
  statfsSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { FoyerClient } from "../../desktop-lite/client/client.ts";
import { startModel } from "../fakes/model/index.ts";
import type { User } from "../fakes/platform.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { GREEDY } from "../runtime/shell/harness.ts";
import { scratchHome } from "../support/home.ts";
import { CLI } from "../support/process.ts";
import { needsProgram, needsSandbox } from "../support/sandbox.ts";
import { png } from "../support/team.ts";
import { call, shell, write } from "../support/workshop.ts";

const MIB = 2 ** 20;
const DISK_BYTES = 32 * MIB;
const RESERVE_BYTES = DISK_BYTES / 16;

/** Holds the namespace, and runs Foyer in it once for each line of its input. */
const SUPERVISOR = 'echo $$; while read -r _; do "$@" start >&2 & echo $!; wait; echo ended; done';

beforeEach(needsSandbox);

async function onSmallDisk(limits: object = {}) {
  const [platform, model] = await Promise.all([startTelegram(), startModel()]);
  const [owner, member, bystander] = ["Olga", "Max", "Bea"].map((name) => platform.user(name));
  const channel = { ...platform.settings, owners: [owner.id], members: "*", pacing: false, streaming: false };
  const home = scratchHome({
    models: { main: model.settings() },
    channels: { telegram: channel },
    permissions: [{ allow: "shell.run" }],
    limits: { messagesPerMinute: 100_000 },
    shell: limits,
  });
  const mounts = ["--dev-bind", "/", "/", "--size", String(DISK_BYTES), "--tmpfs", home.root];
  const supervisor = spawn(
    "bwrap",
    ["--unshare-user", "--die-with-parent", ...mounts, "sh", "-c", SUPERVISOR, "sh", process.execPath, CLI],
    { env: { PATH: process.env.PATH, FOYER_HOME: home.root, HOME: home.root } },
  );
  let log = "";
  supervisor.stderr.on("data", (text) => {
    log += text;
  });
  const lines = createInterface(supervisor.stdout)[Symbol.asyncIterator]();
  const nextNumber = async () => Number((await lines.next()).value);
  const root = `/proc/${await nextNumber()}/root${home.root}`;
  expect(statfsSync(root).blocks * statfsSync(root).bsize, "nothing is filled but this").toBe(DISK_BYTES);
  writeFileSync(join(root, "foyer.yaml"), readFileSync(home.config));

  let pid: number | undefined;
  const jobs: object[] = [];
  model.script = ({ question, results }) => {
    const job = /job (\d+)$/.exec(question);
    if (!job) return "pong";
    return results.length === 0 ? { calls: [jobs[Number(job[1])]] } : `Result: \`${results[0].slice(-300)}\``;
  };
  const texts = (user: User) => platform.messages(platform.direct(user)).map(({ text }) => text);

  const foyer = {
    ...{ platform, owner, member, bystander, root, texts },
    log: () => log,
    freeBytes: () => statfsSync(root).bavail * statfsSync(root).bsize,
    api() {
      const [url, token] = ["url", "token"].map((name) => readFileSync(join(root, name), "utf8").trim());
      return new FoyerClient({ url, token });
    },
    async launch() {
      log = "";
      supervisor.stdin.write("\n");
      pid = await nextNumber();
    },
    async stop(signal: NodeJS.Signals) {
      if (pid && existsSync(`/proc/${pid}`)) process.kill(pid, signal);
      if (pid) await lines.next();
      pid = undefined;
    },
    async ask(from: User, text: string) {
      const next = platform.next(platform.direct(from));
      platform.say({ from, text });
      return (await next).text;
    },
    /** Has the agent make a call for Max, and gives its result. Bea is answered again and again meanwhile. */
    async work(job: object, pings = Infinity) {
      const before = texts(member).length;
      const result = () =>
        texts(member)
          .slice(before)
          .find((text) => text.startsWith("Result"));
      platform.say({ from: member, text: `job ${jobs.push(job) - 1}` });
      do expect(await foyer.ask(bystander, "ping")).toBe("pong");
      while (!result() && --pings > 0);
      await expect.poll(result).toBeDefined();
      return result();
    },
    /** Fills the disk as another program would. */
    fill() {
      expect(() => appendFileSync(join(root, "other"), Buffer.alloc(DISK_BYTES))).toThrow("ENOSPC");
    },
  };

  onTestFinished(async () => {
    await foyer.stop("SIGKILL");
    supervisor.stdin.end();
    await once(supervisor, "exit");
    await Promise.all([platform.close(), model.close()]);
    home.remove();
    expect([...platform.violations, ...model.violations]).toEqual([]);
  });
  await foyer.launch();
  // A Telegram bot cannot write to someone who has never written to it.
  expect(await foyer.ask(owner, "ping")).toBe("pong");
  return foyer;
}

test("commands that eat memory, fork or write too much are stopped, and another chat is answered throughout", async () => {
  const { work } = await onSmallDisk({ memoryMegabytes: 100, processes: 50, diskMegabytes: 5 });
  expect(await work(shell(GREEDY.memory(200)))).toContain(
    "100 MB of memory. An owner can raise shell.memoryMegabytes",
  );
  expect(await work(shell(GREEDY.processes(200)))).toContain(
    "50 processes and threads. An owner can raise shell.processes",
  );
  const files = "for i in $(seq 10); do head -c 1M /dev/zero > $i; done; sleep 20";
  expect(await work(shell(files))).toContain("5 MB of disk. An owner can raise shell.diskMegabytes");
});

test.for([
  { how: "one file", command: "head -c 64M /dev/zero > big-1" },
  { how: "many files", command: "for i in $(seq 256); do head -c 256K /dev/zero > big-$i; sleep 0.02; done" },
])("a command that fills the disk with $how is stopped while Foyer still has room", async ({ command }) => {
  const { work, freeBytes, texts, owner } = await onSmallDisk();
  expect(await work(shell(command))).toContain(
    "The server's disk is nearly full, so commands can write no more",
  );
  expect(freeBytes()).toBeGreaterThan(RESERVE_BYTES / 8);
  await expect.poll(() => texts(owner).join()).toContain("The server's disk is");

  expect(await work(shell("head -c 8M /dev/zero > more"))).toContain("rm still works");
  expect(await work(shell("rm big-* && echo deleted"))).toBe("Result: deleted");
  expect(await work(shell("head -c 8M /dev/zero > more && echo written"))).toContain("written");
});

test("a command cannot take the disk at a stroke by preallocating", async (context) => {
  needsProgram(context, "fallocate");
  const { work, freeBytes } = await onSmallDisk();
  const result = await work(
    shell("for i in 1 2 3; do fallocate -l 10M $i; done; fallocate -x -l 1M a; wc -c a"),
  );
  expect(result).toMatch(/not supported.*1048576 a/s);
  expect(freeBytes()).toBeGreaterThan(DISK_BYTES / 2);
});

test("the owners are warned before the reserve is reached, and nobody's files take from it", async () => {
  const { work, root, freeBytes, texts, platform, owner, member, api } = await onSmallDisk();
  const leave = (bytes: number) => appendFileSync(join(root, "other"), Buffer.alloc(freeBytes() - bytes));
  await work(write("notes.md", "x".repeat(1000)));
  leave(3 * RESERVE_BYTES);
  expect(await work(write("small.md"))).toContain("Created small.md");
  await expect.poll(() => texts(owner).slice(1)).toEqual([expect.stringContaining("disk is getting full")]);

  leave(RESERVE_BYTES - 4096);
  const noRoom = "the server's disk is nearly full. Delete files";
  expect(await work(write("a.md"))).toContain(`a.md was not saved: ${noRoom}`);
  const sheets = [{ name: "A", columns: [{ header: "B" }], rows: [[1]] }];
  expect(await work(call("spreadsheet_create", { path: "a.xlsx", sheets }))).toContain(noRoom);
  expect(await work(call("file_send", { path: "notes.md" }))).toContain(`was not sent: ${noRoom}`);
  await expect(api().call("uploadFile", { path: "a.txt", data: "AAAA" })).rejects.toThrow(noRoom);
  platform.say({ from: member, text: "look", files: [png()] });
  await expect.poll(() => texts(member).join()).toContain("I could not take the file");
  expect(texts(member).findLast((text) => text.startsWith("I could not take"))).toContain(noRoom);
  expect(texts(owner).slice(2)).toEqual([expect.stringContaining("disk is full")]);
  expect((await api().call("getStatus", {})).problems).toEqual([
    expect.stringContaining("The server's disk is"),
  ]);
});

test.for(["SIGTERM", "SIGKILL"] as const)(
  "on a disk that another program has filled, Foyer answers, starts after %s, and deletes files",
  async (signal) => {
    const foyer = await onSmallDisk();
    const { work, fill, freeBytes, bystander, api } = foyer;
    await work(shell("head -c 4M /dev/zero > big"));
    await api().call("uploadFile", { path: "large", data: Buffer.alloc(2 * MIB).toString("base64") });
    fill();
    for (let count = 0; count < 20; count++) expect(await foyer.ask(bystander, "ping")).toBe("pong");

    await foyer.stop(signal);
    fill();
    await foyer.launch();
    await expect.poll(foyer.log).toContain("Foyer is running");
    await expect.poll(async () => (await api().call("getStatus", {})).waiting).toEqual([]);
    expect(await work(shell("rm big && echo deleted"), 10)).toContain("deleted");

    // Each filling costs a quarter of the ballast, and the database's own growth may have taken another.
    fill();
    await api().call("deleteFile", { path: "large" });
    expect(freeBytes()).toBeGreaterThan(MIB);

    rmSync(join(foyer.root, "other"));
    await work(shell("true"));
    expect(statSync(join(foyer.root, "ballast")).size).toBe(RESERVE_BYTES);
  },
);

test("with no room at all, the start says so", async () => {
  const foyer = await onSmallDisk();
  await foyer.stop("SIGTERM");
  rmSync(join(foyer.root, "ballast"));
  foyer.fill();
  await foyer.launch();
  await expect.poll(foyer.log).toContain("is full. Free some space, and start Foyer again.");
});
