import { useFoyerQuery } from "../../client/hooks.ts";
import { useCell } from "../kit/cell.ts";
import { useLive } from "./live.ts";
import { useMe } from "./me.tsx";

/** How many things wait for the person, by the path of the screen that shows them. */
export function useAttention(): Readonly<Record<string, number | undefined>> {
  const approvals = useCell(useLive().approvals) ?? [];
  const { data: status } = useFoyerQuery("getStatus", {}, { enabled: useMe().is_owner });
  const toDecide = approvals.filter(({ state, durations }) => state === "pending" && durations.length > 0);
  const down = status?.channels.filter(({ problem }) => problem !== null) ?? [];
  return {
    "/approvals": toDecide.length + (status?.requests.length ?? 0),
    "/channels": status && down.length + status.undelivered.length + status.problems.length,
  };
}
