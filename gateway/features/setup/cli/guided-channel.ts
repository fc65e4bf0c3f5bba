import { join } from "node:path";
import * as prompts from "@clack/prompts";
import type { Credential, Platform } from "../../../../channels/port.ts";
import type { ConfigFile } from "../../../config/config.ts";
import { saveFile } from "../../../config/home.ts";
import { checkChannel } from "../checks.ts";
import { ConfigDraft } from "../draft.ts";
import { answer, askText, required, untilItWorks } from "./prompting.ts";
import { scanInTerminal } from "./scan.ts";

export async function setUpChannel(file: ConfigFile, type: string, platform: Platform): Promise<void> {
  const isTaken = new ConfigDraft(file).ids("channels").includes(type);
  const id = isTaken
    ? await askText(
        `A name for this channel: keep "${type}" to replace it, or change it to add a second`,
        type,
      )
    : type;
  const language = await askLanguage(file, id);
  const scans = platform.scan !== undefined && (await wantsScan());
  if (!scans) showSteps(file, platform);

  async function fill(draft: ConfigDraft): Promise<void> {
    if (scans) return scanInTerminal(draft, { id, type, values: { language } });
    const values: Record<string, string | undefined> = { language };
    for (const credential of platform.credentials)
      values[credential.key] = await ask(platform.title, credential);
    draft.setChannel(id, type, values);
  }
  await untilItWorks(file, fill, (draft) => checkChannel(draft, id));
}

/** Undefined when it stays as it is. */
async function askLanguage(file: ConfigFile, id: string): Promise<string | undefined> {
  const current = new ConfigDraft(file).config().languageAt(id.toLowerCase());
  const chosen = await answer(
    prompts.select({
      message: "The language of Foyer's own cards and notices there",
      options: [
        { value: "en", label: "English" },
        { value: "zh", label: "简体中文" },
      ],
      initialValue: current,
    }),
  );
  return chosen === current ? undefined : chosen;
}

function wantsScan(): Promise<boolean> {
  const options = [
    { value: true, label: "Scan a QR code with my phone" },
    { value: false, label: "Type credentials that I have" },
  ];
  return answer(prompts.select({ message: "How do you want to connect it?", options }));
}

function showSteps(file: ConfigFile, { steps, handout }: Platform): void {
  prompts.log.step(steps.map((step, index) => `${index + 1}. ${step}`).join("\n"));
  if (!handout) return;
  const path = join(file.home.root, handout.fileName);
  saveFile(path, handout.content);
  // Printed without the prompts' margin, so that it can be copied from a terminal on another machine.
  process.stdout.write(`\n${handout.content}\n`);
  prompts.log.info(`That is ${handout.fileName}. It is also saved as ${path}.`);
}

function ask(title: string, { label, isPublic, choices }: Credential): Promise<string> {
  const message = `${title}: ${label}`;
  if (choices) return answer(prompts.select({ message, options: choices.map((value) => ({ value })) }));
  return isPublic ? askText(message) : answer(prompts.password({ message, validate: required }));
}
