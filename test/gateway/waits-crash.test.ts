import { expect, onTestFinished, test } from "vitest";
import { startModel } from "../fakes/model/index.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { scratchHome } from "../support/home.ts";
import { CLI, launch } from "../support/process.ts";
import { needsSandbox } from "../support/sandbox.ts";
import { delegate, playModel, wait } from "../support/tasks.ts";
import { call, shell, write } from "../support/workshop.ts";

/** The built program, which the test kills with SIGKILL. */
async function openKillable() {
  const [slack, model] = await Promise.all([startSlack(), startModel()]);
  const from = slack.user("Olga");
  const home = scratchHome({
    models: { main: model.settings() },
    channels: { slack: { ...slack.settings, owners: [from.id] } },
    permissions: [{ allow: "shell.run" }],
  });
  const start = () =>
    launch(CLI, ["start"], { FOYER_HOME: home.root, HOME: home.root, PATH: "/usr/bin:/bin" });
  let foyer = start();
  onTestFinished(async () => {
    await foyer.end("SIGKILL");
    await Promise.all([slack.close(), model.close()]);
    home.remove();
  });
  const played = playModel(model);
  const messages = () => slack.messages(slack.direct(from));
  const shows = (text: RegExp) =>
    expect.poll(() => messages().some((message) => text.test(message.text))).toBe(true);
  async function restart() {
    await foyer.end("SIGKILL");
    foyer = start();
    await foyer.printed(/Connected as/, "stderr");
  }
  await foyer.printed(/Connected as/, "stderr");
  slack.say({ from, text: "Go" });
  return {
    ...{ ...played, slack, from, messages, shows, restart },
    /** Answers the woken task, and checks that one more start wakes nothing. */
    async endsOnce(question: RegExp) {
      (await played.asked(question)).answer("Finished.");
      await shows(/^Finished/);
      await restart();
      slack.say({ from, text: "Anything else?" });
      expect((await played.asked()).question).toBe("Anything else?");
      expect(messages().filter(({ text }) => text === "Finished.")).toHaveLength(1);
    },
  };
}

test("a wait for a time survives kill -9, and goes on once", async () => {
  const foyer = await openKillable();
  (await foyer.asked()).calls(wait("in 2 seconds"));
  await foyer.shows(/^I will go on at/);
  await foyer.restart();
  await foyer.endsOnce(/Your wait is over/);
});

test("so does a wait for a job, which is told that the restart ended it", async (context) => {
  await needsSandbox(context);
  const foyer = await openKillable();
  (await foyer.asked()).calls(shell("sleep 1000", { background: true }));
  const started = await foyer.asked();
  started.calls(call("task_wait", { job: /job (\w{6})/.exec(started.results[0])[1], reason: "report" }));
  await foyer.shows(/when the command has ended/);
  await foyer.restart();
  await foyer.endsOnce(/ended by a restart/);
});

test("so does a wait for helpers, of whom one is waiting for a decision", async () => {
  const foyer = await openKillable();
  (await foyer.asked()).calls(delegate("One", "Two", "Three"));
  (await foyer.asked(/One$/)).answer("First");
  (await foyer.asked(/Three$/)).calls(write("shared/a.md"));
  await Promise.all([foyer.asked(/Two$/), foyer.shows(/^Allow/)]);
  await foyer.restart();
  (await foyer.asked(/Two$/)).answer("Second");
  foyer.slack.press(
    foyer.from,
    foyer.messages().find(({ text }) => text.startsWith("Allow")),
    "Once",
  );
  (await foyer.asked(/was approved/)).answer("Third");
  await foyer.endsOnce(/First.*Second.*Third/s);
});

test("so does a correction that the model has yet to see", async () => {
  const foyer = await openKillable();
  await foyer.asked();
  foyer.slack.say({ from: foyer.from, text: "Shorter" });
  await foyer.shows(/Heard Olga/);
  await foyer.restart();
  await foyer.endsOnce(/^Go\nShorter$/);
  expect(foyer.messages().map(({ text }) => text)).toEqual(["Finished."]);
});
