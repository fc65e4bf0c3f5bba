import { needOfServer } from "../../../runtime/capabilities/integrations/listing.ts";
import type { ServerSettings } from "../../../runtime/capabilities/integrations/settings.ts";
import type { Gate } from "../../../runtime/core/permissions/gate.ts";
import type { Asker } from "../../../runtime/core/permissions/rules.ts";

/** A member does not learn of a server that a rule denies them. */
export function mayKnowOf({ name }: ServerSettings, asker: Asker, gate: Gate): boolean {
  return asker.role === "owner" || gate.judge(needOfServer(name), asker).verdict !== "deny";
}
