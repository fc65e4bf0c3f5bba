import { describe, expect, test } from "vitest";
import { startSlack } from "../fakes/slack/index.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { dataUrl, savedFiles, textFile } from "../support/files.ts";
import { openTeam, PLATFORMS, png } from "../support/team.ts";

test("a file that is larger than was announced is cut off and refused", async () => {
  const team = await openTeam(startTelegram, { config: { limits: { fileMegabytes: 1 } } });
  const { files } = team.gateway.connections.openChannel("telegram").channel;
  files.download = async () => [Buffer.alloc(2 ** 20), Buffer.alloc(1)];

  await team.ask({ from: team.member, text: "look", files: [textFile("small.txt", "tiny")] });
  expect(team.direct(team.member)[0]).toContain("larger than the 1 MB");
  expect(savedFiles(team)).toEqual([]);
});

test("a download that a stop cut short is done after the next start, before the turn", async () => {
  const team = await openTeam(startTelegram);
  const { files } = team.gateway.connections.openChannel("telegram").channel;
  files.download = (_ref, signal) => new Promise((_, reject) => signal.addEventListener("abort", reject));
  await team.tell({ from: team.member, text: "look", files: [png()] });

  await team.restart();
  await team.settled();
  expect(team.model.requests.map((request) => request.messages[0].images)).toEqual([[dataUrl(png())]]);
});

test("a download that the platform refuses is told to the asker and the agent", async () => {
  const team = await openTeam(startSlack);
  team.platform.scopes.delete("files:read");
  await team.ask({ from: team.member, text: "look", files: [png()] });

  expect(team.direct(team.member)[0]).toMatch(/could not take the file “pixel.png”.*files:read/);
  expect(team.model.requests[0].question).toContain("you cannot read it");
});

describe.each(PLATFORMS)("on $name", ({ start }) => {
  test("an oversized file is refused at once, and the words beside it are still answered", async () => {
    const team = await openTeam(start, { config: { limits: { fileMegabytes: 1 } } });
    const files = [textFile("dump.txt", "x".repeat(2 ** 20 + 1))];

    expect((await team.ask({ from: team.member, files })).text).toBe(
      "I could not take the file “dump.txt”: it is larger than the 1 MB that I can take here.",
    );
    expect(team.model.requests).toEqual([]);
    await team.ask({ from: team.member, text: "and this?", files });
    expect(team.model.requests[0].question).toMatch(/and this\?\n.*dump\.txt.*larger than the 1 MB/);
    expect(savedFiles(team)).toEqual([]);
  });
});
