import { z } from "zod";
import { statusSchema } from "../status.ts";
import { type ApiParts, NotFound, type Route, route } from "./route.ts";

const item = z.strictObject({ id: z.coerce.number().int() });
const resolved = z.object({ id: z.int() });

export function statusRoutes({ basics: { records }, status }: ApiParts): Route[] {
  async function resolve(id: number, state: "waiting" | "dismissed"): Promise<{ id: number }> {
    const isKnown = await records.store.write(() => records.outbox.resolve(id, state));
    if (!isKnown) throw new NotFound(`No undelivered message has the id ${id}. \`foyer outbox\` lists them.`);
    return { id };
  }

  return [
    route({
      name: "getStatus",
      summary: "The whole installation at a glance",
      method: "GET",
      path: "/api/v1/status",
      input: z.strictObject({}),
      output: statusSchema,
      handle: status,
    }),
    route({
      name: "retryUndelivered",
      summary: "Send an undelivered message again",
      method: "POST",
      path: "/api/v1/outbox/{id}/retry",
      input: item,
      output: resolved,
      handle: ({ id }) => resolve(id, "waiting"),
    }),
    route({
      name: "dismissUndelivered",
      summary: "Give an undelivered message up",
      method: "DELETE",
      path: "/api/v1/outbox/{id}",
      input: item,
      output: resolved,
      handle: ({ id }) => resolve(id, "dismissed"),
    }),
  ];
}
