import { Command, CommanderError } from "commander";
import { VERSION } from "../version.ts";
import { addBackupCommands } from "./backup.ts";
import { addChatCommand } from "./chat.ts";
import { addChatsCommands } from "./chats.ts";
import { addConnectCommand } from "./connect.ts";
import { addDeviceCommands } from "./devices.ts";
import { addDoctorCommand } from "./doctor.ts";
import { addIntegrationCommands } from "./integrations.ts";
import { addMemoryCommands } from "./memory.ts";
import { addPeopleCommands } from "./people.ts";
import { addPermissionCommands } from "./permissions.ts";
import { addRecipeCommands } from "./recipes.ts";
import { addScheduleCommands } from "./schedules.ts";
import { addServiceCommands } from "./service.ts";
import { addSetupCommand } from "./setup/command.ts";
import { addSkillCommands } from "./skills.ts";
import { addStatusCommands } from "./status.ts";
import { addTokenCommands } from "./tokens.ts";
import { addWorkspaceCommands } from "./workspaces.ts";

export async function runProgram(): Promise<void> {
  try {
    await createProgram().parseAsync();
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    // Commander has printed it.
    process.exit(error.exitCode);
  }
}

function createProgram(): Command {
  const program = new Command("foyer")
    .description("One AI agent for a whole team. Its files are in $FOYER_HOME, by default ~/.foyer.")
    .version(VERSION)
    .option("--json", "print JSON")
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();

  program
    .command("start")
    .description("run Foyer in the foreground")
    .action(async () => (await import("./start.ts")).start());

  addSetupCommand(program);
  addServiceCommands(program);
  addDoctorCommand(program);
  addDeviceCommands(program);
  addChatCommand(program);
  addStatusCommands(program);
  addPeopleCommands(program);
  addChatsCommands(program);
  addPermissionCommands(program);
  addScheduleCommands(program);
  addMemoryCommands(program);
  addSkillCommands(program);
  addIntegrationCommands(program);
  addConnectCommand(program);
  addRecipeCommands(program);
  addWorkspaceCommands(program);
  addTokenCommands(program);
  addBackupCommands(program);
  return program;
}
