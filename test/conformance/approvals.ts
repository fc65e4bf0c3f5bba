import { expect, test } from "vitest";
import type { Kind } from "../fakes/platform.ts";
import { call, contentOf, openWorkshop, put, write } from "../support/workshop.ts";
import { when } from "./support.ts";

export function approvals(kind: Kind) {
  const open = () => openWorkshop({}, kind.groups === "none" ? { group: null } : {}, kind.start);

  test("a card shows the exact arguments, and its typed code decides it", async () => {
    const team = await open();
    put(team.shared, "plan.md", "one\ntwo\nthree\n");
    await team.work(
      { from: team.member },
      call("file_edit", { path: "shared/plan.md", old: "two", new: "<2>" }),
    );

    const shown = team.direct(team.owner).slice(1).join("\n");
    expect(shown).toMatch(/writing plan\.md for Max.*shared\/plan\.md.*one\n-two\n\+<2>\n.*three/s);
    expect(contentOf(team.shared, "plan.md")).toBe("one\ntwo\nthree\n");

    team.platform.say({ from: team.owner, text: /!approve \w+/.exec(shown)[0] });
    await expect.poll(() => team.direct(team.member).at(-1)).toBe("Done.");
    expect(contentOf(team.shared, "plan.md")).toBe("one\n<2>\nthree\n");
  });

  when(kind.buttons)("a button decides it too", async () => {
    const team = await open();
    await team.work({ from: team.member }, write("shared/a.md"));
    const card = team.platform
      .messages(team.platform.direct(team.owner))
      .findLast(({ buttons }) => buttons.length > 0);
    expect(card.buttons).toEqual([
      "Once",
      "For this task",
      "For an hour",
      "Always in this chat",
      "Always for members",
      "Deny",
    ]);

    team.platform.press(team.owner, card, "Once");
    await expect.poll(() => team.direct(team.member).at(-1)).toBe("Done.");
    await team.settled();
    expect(contentOf(team.shared, "a.md")).toBe("new");
    expect(team.direct(team.owner).join("\n")).toContain("Approved by Olga");
  });

  test("a quoted card brings none of its arguments to a model", async () => {
    const team = await open();
    await team.work({ from: team.member }, write("shared/a.md", "Max's private walrus"));
    await team.ask({ from: team.owner, text: "what is this?", quote: team.card(team.owner) });
    expect(team.model.requests.at(-1).question).toContain("what is this?");
    expect(team.model.requests.at(-1).raw).not.toContain("walrus");
  });
}
