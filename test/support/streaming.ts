import { NEVER } from "../fakes/model/index.ts";
import { gate } from "./team.ts";

/** Streams the chunks, each only once the one before it is visible in the chat. Gives the messages at the end. */
export async function streamSlowly(team, chunks: string[]) {
  const gates = chunks.map(gate);
  team.model.script = () => ({
    text: (async function* () {
      for (const [index, chunk] of chunks.entries()) {
        yield chunk;
        if (index < chunks.length - 1) await gates[index].opened;
      }
    })(),
  });

  const chat = team.platform.direct(team.member);
  const before = team.platform.messages(chat).length;
  await team.tell({ from: team.member, text: "go" });
  for (const [index, { open }] of gates.slice(0, -1).entries()) {
    await team.clock.hurry(() => team.platform.messages(chat)[before]?.versions.length === index + 1, 3100);
    open();
  }
  await team.settled();
  return team.platform.messages(chat).slice(before);
}

export async function* halfAnAnswer(rest: Promise<void> = NEVER) {
  yield "Half";
  await rest;
  yield " and half";
}
