import type { Adviser } from "../../core/turns/adviser.ts";

/** Shorter than `/help`, since every request carries it. A test holds the two to the same commands. */
const COMMANDS = [
  "/help",
  "/status",
  "/new (conversation)",
  "/stop",
  "/model [NAME]",
  "/agent [NAME]",
  "/usage (tokens, budgets)",
  "/run [ACTION]",
  "/undo (your last changes to files and memory)",
  "/approve [CODE]",
  "/deny [CODE]",
  "/remember TEXT",
  "/memory [WORDS]",
  "/forget WORDS",
  "/remind WHEN WHAT",
  "/schedules",
  "/digest [3d] [GROUPS]",
  "/link (one's accounts on two platforms)",
  "/skills",
  "/connect [NAME] (an outside service)",
  "/open (Foyer in a browser)",
];

const LINE = `People can type these commands, also with ! for /. You cannot run them: ${COMMANDS.join(", ")}.`;

/** Lets the agent explain Foyer's chat commands, wherever there is someone to type them. */
export const commandsAdviser: Adviser = { standing: (chat) => (chat.unattended ? "" : LINE) };
