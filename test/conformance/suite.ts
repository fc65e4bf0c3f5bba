import { describe } from "vitest";
import type { Kind } from "../fakes/platform.ts";
import { approvals } from "./approvals.ts";
import { connections } from "./connections.ts";
import { conversation } from "./conversation.ts";
import { delivery } from "./delivery.ts";
import { files } from "./files.ts";
import { previews } from "./previews.ts";

/** What holds on every platform, through a real gateway and the real SDK. */
export function conformance(kind: Kind) {
  for (const cases of [conversation, delivery, connections, files, previews, approvals]) {
    describe(`${kind.name}: ${cases.name}`, () => cases(kind));
  }
}
