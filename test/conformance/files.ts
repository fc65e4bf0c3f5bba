import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Kind } from "../fakes/platform.ts";
import { dataUrl, savedFiles, textFile } from "../support/files.ts";
import { png } from "../support/team.ts";
import { openKind, when } from "./support.ts";

export function files(kind: Kind) {
  test("a picture reaches the model", async () => {
    const team = await openKind(kind);
    await team.ask({ from: team.member, files: [png()] });
    expect(team.model.requests[0].messages[0].images).toEqual([dataUrl(png())]);
  });

  when(kind.picturesInGroups)("an album in a group is one turn, with every picture", async () => {
    const team = await openKind(kind);
    const files = [png("a"), png("b"), png("c")];
    await team.ask({ from: team.guest, chat: team.group, mention: true, text: "which is best?", files });

    expect(team.model.requests).toHaveLength(1);
    expect(team.model.requests[0].messages[0].images).toEqual(files.map(dataUrl));
    expect(savedFiles(team)).toEqual(
      files.map(() => expect.stringMatching(/^files\/chats\/\d+\/inbox\/\d+-[^/]+$/)),
    );
  });

  test("a text file is read, and stays in its sender's folder whatever its name says", async () => {
    const team = await openKind(kind);
    const file = textFile("../../../foyer.yaml", Buffer.from("\ufeffzeile eins\r\n第二行", "utf16le"));
    await team.ask({ from: team.member, files: [file] });

    expect(team.model.requests[0].question).toContain("zeile eins\n第二行\n</file>");
    const [path] = savedFiles(team);
    expect(path).toMatch(/^files\/people\/\d+\/inbox\/[^/]+foyer\.yaml$/);
    expect(readFileSync(join(team.home.root, "workspaces/default", path))).toEqual(file.content);
  });

  test("a file that cannot be read is named to the agent", async () => {
    const team = await openKind(kind);
    await team.ask({
      from: team.member,
      files: [{ name: "plan.pdf", mediaType: "application/pdf", content: Buffer.from("%PDF-1.7") }],
    });
    expect(team.model.requests[0].question).toContain(
      '[File "plan.pdf" (application/pdf) was attached, but you cannot read it',
    );
  });

  test("text, an image and a file go out in order", async () => {
    const team = await openKind(kind);
    await team.ask({ from: team.member, ...team.inRoom, text: "hi" });
    const files = [png(), textFile("Q3 报告.txt", "figures")];
    const attachments = files.map(({ name, mediaType, content }) => ({
      name,
      mime_type: mediaType,
      data: content.toString("base64"),
    }));
    await team.api.call("postMessage", {
      address: team.address(team.room),
      text: "**Report**",
      attachments,
    });
    await team.settled();

    const [, text, image, report] = team.platform.messages(team.room);
    expect([text.text, image.file.content, report.file.content]).toEqual([
      "Report",
      files[0].content,
      files[1].content,
    ]);
    expect(report.file.name).toBe("Q3 报告.txt");
  });
}
