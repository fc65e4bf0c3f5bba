// What the walk's home has in it, and what some doors need that no schema or earlier answer gives.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { signIn } from "../../desktop-lite/client/client.ts";
import { SOUNDS } from "../fakes/media.ts";
import { skillText } from "../runtime/skills/support.ts";
import { BOARD } from "../support/apps.ts";
import { put } from "../support/workshop.ts";
import { callTool, type Home } from "./door-lists.ts";
import type { Services } from "./door-services.ts";

type Fields = Record<string, unknown>;
/** The doors that it is for, and values for their fields. A function first makes the thing that they name. */
export type Need = [doors: RegExp, fields: Fields | (() => Promise<Fields>)];

const LOST_FOLDERS = ["chats/900001", "chats/900002"];

/** Puts files into the home, and gives the settings for its next start. */
export function furnish(
  { home, model, groups }: Home,
  { site, search, tracker, slack, git }: Services,
  config,
) {
  put(home.root, "sources/report/SKILL.md", skillText("report"));
  for (const folder of LOST_FOLDERS) put(home.root, `workspaces/default/files/${folder}/notes.md`, "Notes");
  const provider = { api: "openai", baseUrl: site.url, apiKey: "a-key-for-media", model: "fake" };
  const olga = slack.user("Olga");
  const archive = slack.group("archive", [olga]);
  for (let line = 0; line < 100; line++) slack.say({ from: olga, chat: archive, text: `Release ${line}` });
  return {
    ...config,
    models: { ...config.models, second: model.settings() },
    channels: {
      ...config.channels,
      slack: { ...slack.settings, members: [olga.id], chats: { [archive]: "listen" } },
    },
    // Anyone else has to ask.
    permissions: [{ allow: "*", who: "owner" }],
    web: { privateHosts: ["127.0.0.1"], search: { provider: "searxng", url: search.url } },
    media: { transcription: provider, speech: provider, image: provider, video: provider },
    folders: { repo: { path: git.checkout, for: ["members"], git: git.settings } },
    apis: { site: { url: site.url, check: "/" } },
    actions: { greet: { run: ["/bin/echo", "hello"] } },
    mcp: { tracker: { url: tracker.url } },
    apps: BOARD.apps,
    triggers: { alerts: { chat: `telegram:${groups[1]}`, contains: ["alert"], text: "Seen" } },
  };
}

/** Looks again until the list has something, and gives the first of it. */
async function firstOf(list: () => Promise<object[]>) {
  for (let tries = 0; tries < 100; tries++, await sleep(50)) {
    const [first] = await list();
    if (first) return first;
  }
  throw new Error("What it needs did not come about.");
}

/** Every row that matches a door applies to it, the later over the earlier. */
export function needsOf(home: Home, { site, tracker, slack, wechat, git }: Services, config): Need[] {
  const { telegram, model, people, groups } = home;
  const call = (name: string, input = {}) => home.api().call(name, input);
  const tool = (name: string, input = {}) => callTool(home, name, input);
  let count = 0;
  const fresh = () => `made${++count}`;
  const [group, sideGroup] = [1, 2].map((index) => `telegram:${groups[index]}`);
  const watch = { chat: group, contains: ["alert"] };
  const skill = { source: join(home.home.root, "sources/report") };
  const recipe = { source: "stand-up", inputs: { group } };
  const server = { url: tracker.url, token: Object.keys(tracker.keys)[0] };
  const scan = { type: "wechat", api_url: wechat.settings.apiUrl };
  const { baseUrl, apiKey, ...modelSettings } = model.settings();
  const provider = { base_url: baseUrl, api_key: apiKey, ...modelSettings };

  async function approval() {
    await callTool(home, "web_fetch", { url: `${site.url}/${fresh()}` }, people[6]);
    return { id: (await firstOf(() => call("listApprovals"))).id };
  }
  async function undelivered() {
    telegram.onSend = () => "forbidden";
    telegram.say({ from: people[7], text: "/status" });
    return firstOf(async () => (await call("getOutbox")).undelivered).finally(() => {
      telegram.onSend = undefined;
    });
  }
  async function device() {
    await signIn({ url: home.url() }, { code: (await call("inviteDevice")).code, device: "Laptop" });
    return firstOf(() => call("listDevices"));
  }
  async function declined() {
    const from = slack.user("Stranger");
    const card = telegram.next(telegram.direct(people[0]));
    slack.say({ from, text: "Hello" });
    telegram.press(people[0], await card, (await card).buttons.at(-1));
    await firstOf(async () => (await call("searchPeople", { show: "refused" })).people);
    return { who: `slack:${from.id}` };
  }
  async function step() {
    const session_id = fresh();
    model.script = ({ results }) =>
      results.length > 0 ? "Done." : { calls: [{ name: "file_list", input: {} }] };
    await call("run", { instruction: "Look", session_id });
    const [{ id }] = await call("listActivity", { limit: 1 });
    const { events } = await call("getActivity", { id });
    return { session_id, id, turn_id: id, number: 1, step_id: events.find(({ type }) => type === "step").id };
  }
  async function file() {
    const path = `${fresh()}.ogg`;
    await call("uploadFile", { path: `shared/${path}`, data: SOUNDS.opus("release").toString("base64") });
    return { path: `shared/${path}` };
  }
  async function memory() {
    const { name } = await call("saveMemory", { text: `Note ${fresh()}` });
    return { name };
  }
  async function integration() {
    const id = fresh();
    await call("addIntegration", { id, ...server });
    return { id, name: id };
  }
  async function signInAddress() {
    const { link } = await call("connectIntegration", { id: "tracker", switch_account: true });
    return { address: await tracker.authority.signIn(link, "olga") };
  }
  async function withoutRecipe() {
    await call("removeRecipe", { name: recipe.source }).catch(() => {});
    return { ...recipe, set: `group=${group}`, sha256: (await call("previewRecipe", recipe)).sha256 };
  }
  async function withRecipe() {
    await call("installRecipe", { ...recipe, sha256: (await withoutRecipe()).sha256 });
    return { name: recipe.source };
  }
  async function newSkill() {
    await call("removeSkill", { name: "report" }).catch(() => {});
    return { ...skill, sha256: (await call("previewSkill", skill)).sha256 };
  }
  async function question() {
    wechat.login.script = ["need_verifycode", "confirmed"];
    const events = home.api().stream("scanChannel", { id: "wechat", replace: true, ...scan });
    await events.next();
    return { id: (await events.next()).value.id, answer: "4711" };
  }
  async function refs() {
    const page = await tool("browser_open", { url: site.url });
    return (role: string) => ({ ref: new RegExp(`${role} .*?\\[ref=(\\w+)`).exec(page)?.[1] });
  }
  /** Does something first, and then gives these fields. */
  const after =
    (work: () => Promise<unknown>, fields: Fields = {}) =>
    async () => {
      await work();
      return fields;
    };

  return [
    // Models and channels
    [/setup\/(models$|provider-models|model-sign-in)/, { ...provider, id: "third" }],
    [/setup\/models\/\{id\}$/, { id: "third" }],
    [/setup\/models\/\{id\}\/check|default-model/, { id: "second" }],
    [
      /^POST .*channels$/,
      {
        id: "slack",
        replace: true,
        type: "slack",
        api_url: slack.settings.apiUrl,
        credentials: { botToken: slack.settings.botToken, appToken: slack.settings.appToken },
      },
    ],
    [/scans$/, { id: "wechat", ...scan }],
    [/scans\/answers/, question],
    [/^PUT .*workspaces\/\{id\}$/, { id: "default", model: "second", agent: "builtin" }],

    // People and chats
    [/outbox(\/\{id\}| retry| dismiss)/, undelivered],
    [/approvals(\/\{id\}| approve| deny)/, approval],
    [/devices(\/\{id\}| revoke)/, device],
    [/people\/\{who\}\/refusal/, declined],
    [/people admit/, { who: `telegram:${people[8].id}`, member: true }],
    [/people link/, { who: `telegram:${people[9].id}`, other: `telegram:${people[10].id}` }],
    [
      /^DELETE .*links/,
      after(
        () => call("linkAccounts", { who: `telegram:${people[11].id}`, other: `telegram:${people[12].id}` }),
        { who: `telegram:${people[12].id}` },
      ),
    ],
    [
      /chats.*restore/,
      after(
        async () => {
          for (const external of [false, true]) await call("approveGroup", { address: sideGroup, external });
        },
        { address: sideGroup, group: sideGroup },
      ),
    ],
    [/chats.*import/, { address: `slack:${Object.keys(config.channels.slack.chats)[0]}`, days: 3 }],
    [/folders.give/, async () => ({ folder: (await call("listUnclaimedFolders"))[0].name, to: group })],
    [/\/permission$/, { where: group, scope: "files.read", resource: "notes.md" }],
    [/^DELETE .*rules/, () => call("addRule", { effect: "allow", scope: "files.read", resource: fresh() })],

    // Work
    [/\/steps\//, step],
    [/^DELETE .*\/files$|^(audio_transcribe)/, file],
    [
      /^file_edit/,
      after(() => tool("file_write", { path: "draft.md", content: "The release" }), { path: "draft.md" }),
    ],
    [/^DELETE .*memory\/entry/, memory],
    [
      /^DELETE .*memory\/file/,
      async () => {
        const { name } = await memory();
        return { name, ...(await call("openMemoryFile", { name })) };
      },
    ],
    [/^(task_wait|people_ask)/, { until: "in 2 hours", people: [people.at(-1).name] }],
    [
      /^task_cancel/,
      async () => {
        const r = await tool("shell_run", { command: "sleep 60", background: true });
        return { id: /job (\w+)/i.exec(r)[1] };
      },
    ],
    [/^(shell_run)/, { command: "ls -R" }],
    [/^git_/, { folder: "repo", branch: "fix" }],
    [
      /^git_push/,
      after(() =>
        tool("shell_run", {
          command: "cd repo && git switch -c fix && echo >> README.md && git commit -am Fix",
        }),
      ),
    ],
    [/^api_call/, { api: "site", path: "/" }],

    // Schedules
    [/^POST .*schedules\/preview|\/watch$|^watch_create/, { ...watch, watch, kind: "text", text: "Seen" }],
    [/triggers\/\{name\}\/watch/, { name: "alerts" }],
    [
      /^schedule_(update|control)/,
      async () => ({ id: Number(/\d+/.exec(await tool("schedule_list"))), text: "Walk" }),
    ],
    [
      /^foyer schedules (?!add|list|preview)/,
      async () => ({
        id: (
          await call("createSchedule", { when: "every day at 9", kind: "text", text: "Stretch", to: [group] })
        ).id,
      }),
    ],
    [/backups\/schedule/, { schedule: { folder: "backups", when: "03:30", keep: "3" } }],

    // What is installed
    [/skills.preview/, skill],
    [/^POST .*skills$|skills install/, newSkill],
    [/^PUT .*skills.*file/, async () => ({ name: "report", path: `${fresh()}.md`, version: null })],
    [
      /^DELETE .*skills/,
      () => call("writeSkill", { name: fresh(), description: "A skill", instructions: "Do it" }),
    ],
    [/^POST .*recipes(\/preview)?$|recipes (preview|install)/, withoutRecipe],
    [/^DELETE .*recipes|recipes remove/, withRecipe],
    [
      /integrations(\/\{id\}| tools| disconnect)|^integration_|foyer connect/,
      { id: "tracker", name: "tracker" },
    ],
    [
      /^POST .*integrations$|^PUT .*integrations\/\{id\}$|integrations add/,
      async () => ({ ...server, id: fresh(), name: fresh() }),
    ],
    [
      /^DELETE .*integrations|integrations (remove|tools)|integrations.*(tools|settings)|foyer connect|^integration_/,
      integration,
    ],
    [/^PUT .*integrations.*tools/, { allowed: ["whoami"] }],
    [/sign-ins/, signInAddress],
    [
      /\/apps\/|app-catalogue|^app_(open|allow|install)/,
      {
        name: "tasks",
        tool: "tasks_add",
        arguments: { title: "Release" },
        permissions: ["use:tasks"],
        origin: home.url(),
      },
    ],
    [/app-catalogue\/|^app_install/, after(() => call("removeApp", { name: "tasks" }))],
    [/^POST .*\/apps$/, { url: site.url }],
    [
      /app-calls/,
      () => call("callAppTool", { name: "tasks", tool: "tasks_add", arguments: { title: "Notes" } }),
    ],
    [/attached-folders(\/\{id\})?$/, { id: "handbook", path: git.bare, for: ["members"], knowledge: true }],
    [/\/apis/, { id: "wiki", url: site.url, check: "/" }],

    // The web
    [/^(web_fetch|browser_open)|browser\/navigate/, { url: site.url, to: site.url }],
    [/^browser_type/, async () => (await refs())("textbox")],
    [/^browser_click/, async () => (await refs())("textbox")],
    [/^browser_download/, { url: `${site.url}/notes.csv` }],
    [/browser\/(navigate|input|dialog|hand-back)/, after(() => call("takeOverBrowser"))],
  ];
}
