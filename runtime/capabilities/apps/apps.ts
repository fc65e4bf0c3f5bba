import { exactly } from "../../core/permissions/patterns.ts";
import type { Asker } from "../../core/permissions/rules.ts";
import type { Offer, ToolProvider } from "../../core/tools/registry.ts";
import type { Tool, ToolContext } from "../../core/tools/tool.ts";
import type { Turn } from "../../core/turns/turns.ts";
import type { Answered, CallingApp, ToolResultListener } from "../integrations/plan.ts";
import { type App, type AppDeps, BOARD, callingAppOf } from "./app.ts";
import { APP_HANDLER, SurfaceCalls, textResult } from "./calls.ts";
import { SurfaceContext } from "./context.ts";
import { AppLibrary } from "./library.ts";
import { ALLOW_SCOPE } from "./permissions.ts";
import { type Showing, Showings } from "./showings.ts";
import { Surfaces } from "./surfaces.ts";
import { Board } from "./tasks/board.ts";
import { boardTools } from "./tasks/tools.ts";
import { appTools } from "./tools.ts";

const ABOUT_TASKS = /task|card|board|kanban|to-?do|任务|看板|待办/i;

/** Apps shown beside the conversation. As a tool provider, it supplies the task board's tools. */
export class Apps implements ToolProvider, ToolResultListener {
  readonly library: AppLibrary;
  readonly surfaces: Surfaces;
  readonly calls: SurfaceCalls;
  readonly context: SurfaceContext;
  readonly board: Board;
  readonly tools: readonly Tool[];

  private readonly showings: Showings;
  private readonly boardTools: readonly Tool[];

  constructor(private readonly deps: AppDeps) {
    this.library = new AppLibrary(deps);
    this.surfaces = new Surfaces(deps, this.library);
    this.calls = new SurfaceCalls(deps, this.library);
    deps.repos.turns.addHandler(APP_HANDLER, this.calls);
    this.context = new SurfaceContext(deps.clock);
    this.board = new Board(deps.repos.store);
    this.showings = new Showings(deps);
    this.tools = appTools(deps, this.library, this.showings);
    this.boardTools = boardTools(deps, this.board, (chat) => this.library.wayTo({ name: BOARD }, chat));
    deps.integrations.on("forgotten", (server) => {
      for (const name of [server, ...this.namesOf(server)]) this.forget(name);
    });
  }

  find(name: string): Tool | undefined {
    return this.hasBoard() ? this.boardTools.find((tool) => tool.name === name) : undefined;
  }

  offer(query: string, { chat }: ToolContext): Offer {
    if (chat.external) return { tools: [], notes: [] };
    if (this.hasBoard()) return { tools: this.boardTools, notes: [] };
    const note = `Foyer's task board is not installed. If the task needs one, call app_install with {"name": "${BOARD}"}.`;
    return { tools: [], notes: ABOUT_TASKS.test(query) ? [note] : [] };
  }

  callerOf(turn: Turn): CallingApp | undefined {
    const name = callingAppOf(turn);
    if (name === undefined) return undefined;
    return { server: this.library.installed(name, this.deps.gate.askerOf(turn))?.server };
  }

  /** Takes the agent's call of a server's tool to the surfaces of that server's apps. */
  async answered({ server, tool, input, result }: Answered, asker: Asker): Promise<string | undefined> {
    const named = this.namesOf(server);
    if (named.length === 0 && !tool.surface) return undefined;
    const apps = (named.length > 0 ? named : [server])
      .flatMap((name) => this.library.find(name, asker) ?? [])
      .filter(({ source }) => source.kind === "site" || tool.surface);

    let way: string | undefined;
    for (const app of apps) {
      // The call has had its effect, so a full disk must not make it look as if it had failed.
      const showing = { surface: tool.surface, input, result };
      const isKept = await this.showings.keep(app, asker.chat, showing).catch(() => false);
      if (isKept || (app.source.kind === "site" && !asker.chat.external))
        way = this.library.wayTo(app, asker.chat);
    }
    return way;
  }

  /** It changes whenever `showing` does, and costs little. */
  stampOf(app: App, { chat }: Asker): string {
    if (app.source.kind === "board") return this.board.stampOf(chat.workspace);
    return String(this.showings.idOf(app, chat) ?? "");
  }

  /** What a surface is to show. The board is the whole team's, so there it is the board as it stands. */
  showing(app: App, { chat }: Asker): Showing | undefined {
    if (app.source.kind !== "board") return this.showings.latest(app, chat);
    const structuredContent = { cards: this.board.cards(chat.workspace) };
    return { input: {}, result: { ...textResult(""), structuredContent } };
  }

  /** What it showed and what was accepted for it, which the next app of that name must not inherit. Call it inside a write. */
  forget(key: string): void {
    const { grants } = this.deps.repos;
    this.showings.forget(key);
    for (const { id, scope, resource } of grants.all())
      if (scope === ALLOW_SCOPE && resource.startsWith(`${exactly(key)} `)) grants.revoke(Number(id));
  }

  /** The entries of `apps` whose own server it is. */
  private namesOf(server: string): string[] {
    return this.deps.settings().apps.flatMap(({ name, mcp }) => (mcp === server ? name : []));
  }

  private hasBoard(): boolean {
    return this.deps.settings().apps.some(({ builtin }) => builtin);
  }
}
