import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { startSlack } from "../fakes/slack/index.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { openTeam, PLATFORMS, png } from "../support/team.ts";

const dataUrl = (file) => `data:image/png;base64,${file.content.toString("base64")}`;
const textFile = (name: string, content: string | Buffer) => ({
  name,
  mediaType: "text/plain",
  content: Buffer.from(content),
});

function savedFiles(team): string[] {
  const files = join(team.home.root, "workspaces/default");
  return readdirSync(files, { recursive: true, encoding: "utf8" }).filter((path) => path.includes("inbox/"));
}

describe.each(PLATFORMS)("on $name", ({ start }) => {
  test("an album in a group is one turn, with every picture", async () => {
    const team = await openTeam(start);
    const files = [png("a"), png("b"), png("c")];
    await team.ask({ from: team.guest, chat: team.group, mention: true, text: "which is best?", files });

    expect(team.model.requests).toHaveLength(1);
    expect(team.model.requests[0].messages[0].images).toEqual(files.map(dataUrl));
    expect(savedFiles(team)).toEqual(
      files.map(() => expect.stringMatching(/^files\/chats\/\d+\/inbox\/\d+-pixel.\.png$/)),
    );
  });

  test("a text file is read, and stays in its sender's folder whatever its name says", async () => {
    const team = await openTeam(start);
    const file = textFile("../../../foyer.yaml", Buffer.from("\ufeffzeile eins\r\n第二行", "utf16le"));
    await team.ask({ from: team.member, text: "read this", files: [file] });

    expect(team.model.requests[0].question).toContain("zeile eins\n第二行\n</file>");
    const [path] = savedFiles(team);
    expect(path).toMatch(/^files\/people\/\d+\/inbox\/[^/]+foyer\.yaml$/);
    expect(readFileSync(join(team.home.root, "workspaces/default", path))).toEqual(file.content);
  });

  test("a file that cannot be read is named to the agent", async () => {
    const team = await openTeam(start);
    await team.ask({
      from: team.member,
      files: [{ name: "plan.pdf", mediaType: "application/pdf", content: Buffer.from("%PDF-1.7") }],
    });
    expect(team.model.requests[0].question).toContain(
      '[File "plan.pdf" (application/pdf) was attached, but you cannot read it',
    );
  });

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

  test("text, an image and a file go out in order", async () => {
    const team = await openTeam(start);
    const files = [png(), textFile("Q3 报告.txt", "figures")];
    const attachments = files.map(({ name, mediaType, content }) => ({
      name,
      mime_type: mediaType,
      data: content.toString("base64"),
    }));
    await team.api.call("postMessage", {
      address: team.address(team.group),
      text: "**Report**",
      attachments,
    });
    await team.settled();

    const [text, image, report] = team.platform.messages(team.group);
    expect([text.text, image.file.content, report.file.content]).toEqual([
      "Report",
      files[0].content,
      files[1].content,
    ]);
    expect(report.file.name).toBe("Q3 报告.txt");
  });
});

test("a file that is larger than was announced is cut off and refused", async () => {
  const team = await openTeam(startTelegram, { config: { limits: { fileMegabytes: 1 } } });
  const { files } = team.gateway.connections.link("telegram").channel;
  files.download = async () => [Buffer.alloc(2 ** 20), Buffer.alloc(1)];

  await team.ask({ from: team.member, text: "look", files: [textFile("small.txt", "tiny")] });
  expect(team.direct(team.member)[0]).toContain("larger than the 1 MB");
  expect(savedFiles(team)).toEqual([]);
});

test("a download that a stop cut short is done after the next start, before the turn", async () => {
  const team = await openTeam(startTelegram);
  const { files } = team.gateway.connections.link("telegram").channel;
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
