import { fileURLToPath } from "node:url";
import type { FakeModel } from "../fakes/model/index.ts";

const installed = (name: string) =>
  fileURLToPath(new URL(`../agents-cli/node_modules/.bin/${name}`, import.meta.url));

/** The only copies of the CLIs that are ever run here. */
export const PINNED = { codex: installed("codex"), "claude-code": installed("claude") };

/** The part of `foyer.yaml` that gives all three agents the fake model. */
export function withPinnedClis(fake: FakeModel, { model = {}, cli = {} } = {}) {
  return {
    models: {
      main: { ...fake.settings(), ...model },
      responses: { ...fake.settings("openai-responses"), ...model },
      messages: { ...fake.settings("anthropic"), ...model },
    },
    agents: {
      codex: { command: PINNED.codex, model: "responses", ...cli },
      "claude-code": { command: PINNED["claude-code"], model: "messages", ...cli },
    },
  };
}
