import type { Command } from "commander";

export function addConnectCommand(program: Command): void {
  program
    .command("connect")
    .description("connect a service of the catalogue or a server of foyer.yaml, and choose its tools")
    .argument("<name>")
    .option("--server <url>", "a Foyer on another machine; its token is asked for, or taken from FOYER_TOKEN")
    .option("--switch", "use another account or token")
    .option("--personal", "when adding it: each person signs in to an account of their own")
    .option("--team", "when adding it: one account serves everyone")
    .option("--client-id <id>", "of an OAuth app of your own; its secret is asked for")
    .option("--port <port>", "where this computer listens for the browser's return")
    .addHelpText(
      "after",
      "\nWithout a terminal, whatever is asked for is read from standard input, a line each.",
    )
    .action(async (name: string, _options, command: Command) =>
      (await import("./connect-flow.ts")).connect(name.toLowerCase(), command),
    );
}
