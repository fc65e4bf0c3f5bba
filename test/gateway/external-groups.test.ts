import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { HOUR_MS, MINUTE_MS } from "../../runtime/core/clock.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { scratchHome } from "../support/home.ts";
import { runFoyer } from "../support/process.ts";
import { openOffice } from "../support/schedules.ts";
import { call, openWorkshop, put, read, write } from "../support/workshop.ts";

const permissions = [{ allow: "memory.*" }, { allow: "files.*" }];
const LOOKS = [
  call("file_search", { query: "plan" }),
  call("memory_search", { query: "plan" }),
  call("chat_search", { query: "plan" }),
  call("chat_read", {}),
];

/** The group has a plan in a file, in its memory, in its conversation and in a line that was only overheard. */
async function withPlans() {
  const team = await openWorkshop({ permissions }, { group: "listen" });
  const max = { from: team.member, ...team.inGroup };
  await team.work(max, write("a.md", "plan walrusfile"), call("memory_save", { text: "plan walrusmemory" }));
  await team.work(max, write("b.md", "plan walrusundone"));
  await team.work(max, write("b.md", ""));
  await team.ask({ ...max, text: "plan walrusasked" });
  await team.tell({ from: team.member, chat: team.group, text: "plan walrusheard" });

  /** The plans that reach the model when Gus looks for them with every tool. */
  async function found(): Promise<string[]> {
    team.model.requests.length = 0;
    await team.ask({ from: team.guest, ...team.inGroup, text: "what is the plan?" });
    await team.work({ from: team.guest, ...team.inGroup }, ...LOOKS);
    const shown = team.model.requests.flatMap(({ raw }) => raw.match(/(?<=walrus)[a-z]+/g) ?? []);
    return [...new Set(shown)].sort();
  }
  return { team, found, address: team.address(team.group) };
}

const ALL = ["asked", "file", "heard", "memory"];
const isExternal = async (team, chat = team.group) =>
  (await team.api.call("listGroups", {})).find(({ address }) => address === team.address(chat)).external;

test.each([
  ["an owner says so", (team) => team.ask({ from: team.owner, chat: team.group, text: "!approve external" })],
  [
    "foyer.yaml was edited while Foyer was down",
    async (team) => {
      await team.stop();
      const chats = { [team.group]: { mode: "listen", external: true } };
      team.home.configure({ ...team.config, channels: { telegram: { ...team.channel, chats } } });
      await team.start();
    },
  ],
])("a group's past is set aside when %s, until an owner brings it back", async (_, turnExternal) => {
  const { team, found, address } = await withPlans();
  await turnExternal(team);
  await team.ask({ from: team.owner, chat: team.group, text: "/undo" });
  expect(await found()).toEqual([]);
  expect(team.direct(team.owner).at(-1)).toContain(`foyer chats restore ${address}`);

  await team.work({ from: team.guest, ...team.inGroup }, write("a.md", "plan walrusnew"));
  expect((await runFoyer(team.home, ["chats", "restore", address])).stdout).toContain("Restored.");
  await expect.poll(found).toEqual([...ALL, "new"]);
  expect(await isExternal(team)).toBe(true);
  await expect(team.api.call("restoreGroup", { address })).rejects.toThrow(
    "Nothing of that group is set aside",
  );
});

test("a group that is internal again has its past back", async () => {
  const { team, found, address } = await withPlans();
  for (const external of [true, false]) await team.api.call("approveGroup", { address, external });
  await expect.poll(found).toEqual(ALL);
});

test("erasing a person reaches what is set aside", async () => {
  const { team, address } = await withPlans();
  const files = [{ name: "cv.txt", mediaType: "text/plain", content: Buffer.from("Max") }];
  await team.ask({ from: team.member, ...team.inGroup, text: "read", files });
  await team.api.call("approveGroup", { address, external: true });
  const aside = () =>
    readdirSync(join(team.home.root, "workspaces/default.set-aside"), { recursive: true }).filter((path) =>
      /cv\.txt|^memory.*\.md$/.test(String(path)),
    );
  expect(aside()).toHaveLength(2);
  await team.api.call("erasePerson", { who: team.address(team.member.id) });
  expect(aside()).toEqual([]);
});

test("a schedule that posts elsewhere files nothing in a group that has turned external", async () => {
  const team = await openOffice();
  const to = [team.address(team.owner.id)];
  const spec = { when: "hourly", kind: "prompt", text: "The margin?", to, file_in: "reports" };
  await team.work({ from: team.owner, ...team.inGroup }, call("schedule_create", spec));
  await team.decide();
  await team.api.call("approveGroup", { address: team.crew, external: true });
  await team.pass(HOUR_MS);
  expect(await team.api.call("getSchedule", { id: 1 })).toMatchObject({
    pause_reason: expect.stringContaining("Outsiders"),
  });
});

test("outsiders are shown only the schedules that were made since they came", async () => {
  const team = await openOffice();
  async function make(text: string, to: string) {
    const spec = { when: "hourly", kind: "prompt", text, to: [to] };
    await team.work({ from: team.owner, ...team.inGroup }, call("schedule_create", spec));
    await team.decide();
  }
  const places = [team.crew, team.address(team.owner.id)];
  for (const to of places) await make("walrusbefore", to);
  await team.api.call("approveGroup", { address: team.crew, external: true });
  for (const to of places) await make("walrusafter", to);

  const listed = async (where) =>
    (await team.ask({ from: team.owner, ...where, text: "!schedules" })).text.match(/walrus[a-z]+/g);
  expect(await listed({ chat: team.group })).toEqual(["walrusafter", "walrusafter"]);
  expect(await listed({})).toHaveLength(4);
});

test("a reply that has not gone out when its group turns external is held back for the owners", async () => {
  const team = await openWorkshop();
  team.model.script = () => "walrus";
  let attempts = 0;
  team.platform.onSend = ({ markup }) =>
    markup.includes("walrus") && ++attempts === 1 ? { retryAfterSeconds: 1 } : undefined;
  team.platform.say({ from: team.member, ...team.inGroup, text: "the plan?" });
  await expect.poll(() => attempts).toBe(1);
  team.model.script = () => "Hello.";
  await team.api.call("approveGroup", { address: team.address(team.group), external: true });
  await team.ask({ from: team.member, ...team.inGroup, text: "hi" });

  expect(attempts).toBe(1);
  expect(team.direct(team.owner).join()).toContain("held back");
  expect(team.gateway.status().undelivered).toHaveLength(1);
});

test("an external group gets AGENTS.external.md if there is one, and never AGENTS.md", async () => {
  const team = await openWorkshop({}, { group: { mode: "mention", external: true } });
  const workspace = join(team.home.root, "workspaces/default");
  async function instructions(where = {}) {
    await team.ask({ from: team.member, ...where, text: "hi" });
    return team.model.requests.at(-1).raw.match(/Serve \w+/g);
  }
  put(workspace, "AGENTS.md", "Serve colleagues");
  expect(await instructions(team.inGroup)).toBeNull();
  put(workspace, "AGENTS.external.md", "Serve clients");
  expect(await instructions(team.inGroup)).toEqual(["Serve clients"]);
  expect(await instructions()).toEqual(["Serve colleagues"]);
});

async function onSlack() {
  const team = await openWorkshop({}, {}, startSlack);
  put(team.shared, "a.md", "ours");
  const readShared = async (from = team.member, chat = team.group) =>
    (await team.work({ from, chat, mention: true }, read("shared/a.md")))[0];
  expect(await readShared()).toBe("ours");
  return { team, slack: team.platform, readShared };
}

test.each(["multi-channel", "single-channel"])(
  "a %s guest makes a Slack channel external, until an owner says otherwise or another comes",
  async (guest) => {
    const { team, slack, readShared } = await onSlack();
    slack.join(slack.user("Colleague"), team.group);
    expect(await readShared()).toBe("ours");

    const vera = slack.user("Vera", { guest });
    slack.join(vera, team.group);
    expect(await readShared()).toContain("not available");
    expect(team.texts(team.group)).toContainEqual(
      expect.stringContaining("A guest account is in this group"),
    );
    expect(team.direct(team.owner)).toContainEqual(expect.stringContaining("!approve internal"));

    await team.ask({ from: team.owner, chat: team.group, text: "!approve internal" });
    await team.restart();
    expect(await readShared(vera)).toBe("ours");

    expect(await readShared(slack.user("Walt", { guest }))).toContain("not available");
  },
);

test("a folder that was attached to a group is closed when a guest joins, until an owner confirms", async () => {
  const { team, slack } = await onSlack();
  const elsewhere = scratchHome();
  onTestFinished(elsewhere.remove);
  put(elsewhere.root, "a.md", "handbook");
  await team.reconfigure({
    permissions,
    folders: { book: { path: elsewhere.root, for: [team.address(team.group)] } },
  });
  const readBook = () => team.work({ from: team.member, ...team.inGroup }, read("book/a.md"));
  expect(await readBook()).toEqual(["handbook"]);

  slack.join(slack.user("Vera", { guest: "multi-channel" }), team.group);
  expect(await readBook()).not.toEqual(["handbook"]);
  await team.ask({ from: team.owner, chat: team.group, text: "!approve external" });
  expect(await readBook()).toEqual(["handbook"]);
});

test("a silent guest is found in a newly approved channel, and after downtime", async () => {
  const { team, slack, readShared } = await onSlack();
  const vera = slack.user("Vera", { guest: "multi-channel" });
  await team.restart();
  const project = slack.group("project", [team.member, vera]);
  await team.api.call("approveGroup", { address: team.address(project) });
  expect(await readShared(team.member, project)).toContain("not available");

  await team.stop();
  slack.demote(team.guest);
  await team.start();
  await expect.poll(() => isExternal(team)).toBe(true);
});

test("a member who is made a guest is noticed while the channel is in use", async () => {
  const { team, slack, readShared } = await onSlack();
  const ann = slack.user("Ann");
  slack.join(ann, team.group);
  await readShared();
  slack.demote(ann);
  team.clock.advance(11 * MINUTE_MS);
  // The adapter's caches go by this clock.
  const now = performance.now.bind(performance);
  const later = vi.spyOn(performance, "now").mockImplementation(() => now() + 11 * MINUTE_MS);
  onTestFinished(() => later.mockRestore());
  await readShared();
  await expect.poll(() => isExternal(team)).toBe(true);
});

test("the owners are told once when Slack will not say who is a guest, and the next question checks again", async () => {
  const { team, slack, readShared } = await onSlack();
  slack.demote(team.guest);
  slack.onCall = (method) => (method === "users.list" ? { status: 500 } : undefined);
  await team.restart();
  await readShared();
  await readShared();
  expect(team.direct(team.owner).filter((text) => text.includes("could not check"))).toHaveLength(1);
  slack.onCall = undefined;
  expect(await readShared()).toContain("not available");
});

test("a public Telegram group is external, until an owner says otherwise", async () => {
  const team = await openWorkshop();
  put(team.shared, "a.md", "ours");
  await team.ask({ from: team.guest, ...team.inGroup, text: "hi" });
  const chat = team.platform.upgrade(team.group);
  const readShared = async () =>
    (await team.work({ from: team.guest, chat, mention: true }, read("shared/a.md")))[0];
  expect(await readShared()).toBe("ours");

  team.platform.publish(chat, "crew_chat");
  expect(await readShared()).toContain("not available");
  expect(team.texts(chat)).toContainEqual(expect.stringContaining("This group is public"));
  await team.ask({ from: team.owner, chat, text: "!approve internal" });
  expect(await readShared()).toBe("ours");
});

test("a group that is public from the start is approved as external, and told so", async () => {
  const team = await openWorkshop();
  const chat = team.platform.upgrade(team.platform.group("Fans"), { silently: true });
  team.platform.publish(chat, "fans");
  await team.ask({ from: team.guest, chat, mention: true, text: "hi" });
  expect(team.direct(team.owner).at(-1)).toContain("it will be external unless you add internal");
  expect((await team.ask({ from: team.owner, chat, text: "!approve" })).text).toContain("It is external");
});
