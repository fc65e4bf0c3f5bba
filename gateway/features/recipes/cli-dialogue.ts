/** What `foyer recipes install` asks on a terminal. */
import type { Operations } from "../../../desktop-lite/client/client.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import { visible } from "../../../runtime/core/text.ts";
import { call } from "../../cli/gateway-client.ts";

export type InstallRequest = Operations["previewRecipe"]["input"];
type Input = Operations["previewRecipe"]["output"]["inputs"][number];

const DECLINED = "Nothing was installed.";

/** Asks for each input that `--set` did not give, and again for any that has a problem. */
export async function askInputs(order: InstallRequest): Promise<InstallRequest> {
  const { log } = await import("@clack/prompts");
  const inputs = { ...order.inputs };
  for (let round = 0; ; round++) {
    const preview = await call("previewRecipe", { ...order, inputs });
    const open = preview.inputs.filter(({ name, problem }) => problem || !Object.hasOwn(inputs, name));
    if (open.length === 0) return { ...order, inputs };

    if (round === 0) log.info(visible(`${preview.name}: ${preview.description}`));
    for (const input of open) {
      const hasFailed = input.problem !== null && Object.hasOwn(inputs, input.name);
      if (hasFailed) log.error(visible(`${input.name}: ${input.problem}`));
      const answer = await ask(input);
      if (typeof answer === "symbol") throw new Refusal(DECLINED);
      inputs[input.name] = [answer ?? ""].flat().join(",");
    }
  }
}

export async function agree(message: string): Promise<void> {
  const { confirm } = await import("@clack/prompts");
  if ((await confirm({ message, initialValue: false })) !== true) throw new Refusal(DECLINED);
}

async function ask(input: Input): Promise<string | string[] | symbol | undefined> {
  const prompts = await import("@clack/prompts");
  const { type, required, choices } = input;
  const mayBeEmpty = !required && input.default === null;
  const message = visible(`${input.description || input.name}${mayBeEmpty ? " (may be left empty)" : ""}`);
  if (type === "secret") return prompts.password({ message });
  if (choices.length === 0) return prompts.text({ message, initialValue: input.default ?? undefined });

  const options = choices.map(({ value, label }) => ({ value, label: visible(label), hint: value }));
  if (type === "chats") return prompts.multiselect({ message, options, required });
  const none = mayBeEmpty ? [{ value: "", label: "None" }] : [];
  return prompts.select({ message, options: [...none, ...options], initialValue: input.value ?? undefined });
}
