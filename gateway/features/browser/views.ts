import { z } from "zod";
import { VIEWPORT } from "../../../runtime/capabilities/browser/input.ts";
import type { View } from "../../../runtime/capabilities/browser/screen.ts";
import type { Person } from "../../../runtime/capabilities/browser/takeover.ts";

export const stateSchema = z.object({
  open: z.boolean(),
  url: z.string().nullable().describe("Null while no page of the web is shown"),
  driver: z.enum(["agent", "you", "other"]),
  driver_name: z.string().nullable().describe("Who has taken over"),
  dialog: z
    .object({ kind: z.string().describe("alert, confirm or prompt"), message: z.string() })
    .nullable()
    .describe("A question of the page's, which frames do not show. Input is ignored until it is answered"),
  width: z.int().describe("Of the page, in the pixels that input is given in"),
  height: z.int(),
});
type State = z.infer<typeof stateSchema>;

export const eventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("state"), state: stateSchema }),
  z.object({ type: z.literal("frame"), data: z.string().describe("A JPEG, in base64") }),
  z.object({ type: z.literal("result"), result: stateSchema }),
  z.object({ type: z.literal("error"), error: z.string() }),
]);

export function stateOf({ isOpen, url, holder, dialog }: View, person: Person): State {
  return {
    open: isOpen,
    url: url ?? null,
    driver: holder ? (holder.id === person.id ? "you" : "other") : "agent",
    driver_name: holder?.name ?? null,
    dialog: dialog ?? null,
    ...VIEWPORT,
  };
}
