import { call } from "../../../cli/gateway-client.ts";
import { commandLine } from "../../../cli/output.ts";

/** What to do once the configuration is saved. */
export async function whatNext(): Promise<string> {
  const isRunning = await call("getStatus", {}).then(
    () => true,
    () => false,
  );
  return isRunning
    ? `Foyer is running and takes the change at once. \`${commandLine("status")}\` shows what to do next.`
    : `Next: ${commandLine("start")}`;
}
