// Everything around Foyer in a soak: the fakes, the people, the faults, and a home that is set up for them.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { KINDS } from "../fakes/kinds.ts";
import { startModel } from "../fakes/model/index.ts";
import { scratchHome } from "../support/home.ts";
import { Crowd, Office } from "./crowd.ts";
import type { Evidence } from "./evidence.ts";
import { Faults } from "./faults.ts";
import { ModelScript } from "./model-script.ts";
import { Random } from "./random.ts";

/** A removal that was cut off is rightly made once more. */
const REMOVED_AGAIN = "chat.delete: message_not_found";

export type Setup = Awaited<ReturnType<typeof setUp>>;

export async function setUp(seed: number) {
  const injected: Record<string, number> = {};
  const count = (fault: string) => {
    injected[fault] = (injected[fault] ?? 0) + 1;
  };

  const model = await startModel();
  const offices = await Promise.all(KINDS.map(async (kind) => new Office(kind, await kind.start())));
  const fakes = offices.map(({ fake }) => fake);
  const modelScript = new ModelScript(new Random(seed, 1), count);
  const injectedFaults = new Faults(fakes, new Random(seed, 2), count);
  const crowd = new Crowd(offices, new Random(seed, 3), (tag) => injectedFaults.answered.has(tag));
  Object.assign(model, { script: modelScript.script, keepsRequests: false });

  const home = scratchHome();
  const witness = join(home.root, "witness");
  const action = {
    description: "Leave a mark",
    // It lingers, so that kills fall between its effect and its result too.
    run: ["/bin/sh", "-c", 'echo "$1" >> "$0"; sleep 0.02', witness, "{tag}"],
    params: { tag: "string" },
  };
  home.configure({
    timezone: "UTC",
    models: {
      main: { ...model.settings(), stallSeconds: 3, fallback: "spare" },
      spare: model.settings("anthropic"),
    },
    channels: Object.fromEntries(offices.map(({ fake, settings }) => [fake.type, settings])),
    actions: { note: action, deploy: { ...action }, wipe: { ...action } },
    permissions: [{ allow: "action.note" }, { allow: "schedules.write" }, { allow: "shell.run" }],
    budgets: { person: { tokensPerDay: 1e12 } },
    limits: { messagesPerMinute: 100_000 },
  });

  function evidence(): Evidence {
    return {
      platforms: Object.fromEntries(
        offices.map(({ fake, kind: { keepsWhileAway, exactlyOnce } }) => [
          fake.type,
          { keepsWhileAway, exactlyOnce },
        ]),
      ),
      ownerChats: offices.flatMap(({ fake, owner }) =>
        owner ? { platform: fake.type, chat: fake.direct(owner) } : [],
      ),
      said: crowd.said,
      posts: fakes.flatMap((fake) =>
        fake.messages().map(({ chat, text }) => ({ platform: fake.type, chat, text })),
      ),
      sends: injectedFaults.sends,
      requests: modelScript.requests,
      effects: existsSync(witness) ? readFileSync(witness, "utf8").split("\n").filter(Boolean) : [],
      cuts: injectedFaults.cuts,
    };
  }

  return {
    ...{ home, offices, modelScript, injectedFaults, crowd, injected, count, evidence },
    /** The requests that a fake had to refuse because no real service would take them. */
    violations: () =>
      [model, ...fakes].flatMap((fake) => fake.violations).filter((text) => text !== REMOVED_AGAIN),
    close: () => Promise.all([model, ...fakes].map((fake) => fake.close())),
  };
}
