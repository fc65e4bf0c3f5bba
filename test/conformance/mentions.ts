import { expect, test } from "vitest";
import type { Kind } from "../fakes/platform.ts";
import { gate } from "../support/team.ts";
import { openKind } from "./support.ts";

const NOTIFYING = ["slack", "telegram", "discord", "feishu", "dingtalk"];

export function mentions(kind: Kind) {
  async function openRoom(options = {}) {
    const team = await openKind(kind, options);
    const { people, store } = team.gateway.runtime.repos;
    const link = async (user) => {
      const { personId } = await store.write(() => people.upsert(team.address(user.id), user.name));
      return `[@${user.name}](person:${personId})`;
    };
    return { team, link, notifies: NOTIFYING.includes(team.platform.type) };
  }

  test("a mention notifies someone of the group where the platform can, and nobody else", async () => {
    const { team, link, notifies } = await openRoom();
    const [olga, gus, far] = await Promise.all([team.owner, team.guest, team.platform.user("Far")].map(link));
    await team.ask({ from: team.owner, ...team.inRoom, text: "hello" });
    team.model.script = () => `${olga}, ask ${far}.\n\n> ${gus} said so\n\n\`${gus}\``;
    const reply = await team.ask({ from: team.member, ...team.inRoom, text: "ping her" });

    expect(team.platform.pings).toEqual(notifies ? [expect.stringContaining(team.owner.id)] : []);
    expect(reply.text.replace(/\p{Cf}/gu, "")).toMatch(/, ask @Far\.\s+(?:> )?@Gus said so/);
  });

  if (kind.previews !== "editable" || kind.groups !== "all") return;

  test("an answer with a mention is a new message, since the edit of a preview would notify nobody", async () => {
    const { team, link } = await openRoom({ channel: { streaming: true } });
    const olga = await link(team.owner);
    const { open, opened } = gate();
    team.model.script = () => ({
      text: (async function* () {
        yield `${olga}, it is`;
        await opened;
        yield " ready.";
      })(),
    });
    const before = team.platform.messages().length;
    await team.tell({ from: team.member, ...team.inRoom, text: "tell her" });
    await team.clock.hurry(() => team.platform.messages().length > before, 5000);
    expect(team.platform.pings).toEqual([]);
    open();
    await team.skipWaits();

    const shown = team.platform.messages().slice(before);
    expect(shown.map(({ versions }) => versions.length)).toEqual([1]);
    expect(team.platform.pings).toEqual([expect.stringContaining(team.owner.id)]);
  });
}
