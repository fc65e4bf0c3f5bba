import { join } from "node:path";
import { actionsAdviser, actionTool } from "./capabilities/actions/actions.ts";
import { Apps } from "./capabilities/apps/index.ts";
import { Browsers } from "./capabilities/browser/browsers.ts";
import { browserTools } from "./capabilities/browser/tools.ts";
import { droppedDocuments } from "./capabilities/documents/dropped.ts";
import { documentTools } from "./capabilities/documents/tools.ts";
import { DocumentWorker } from "./capabilities/documents/worker/worker.ts";
import { foldersAdviser } from "./capabilities/files/adviser.ts";
import { fileList, fileSearch } from "./capabilities/files/browse.ts";
import { Deliverables } from "./capabilities/files/deliverable.ts";
import { fileRead } from "./capabilities/files/read.ts";
import { fileSend } from "./capabilities/files/send.ts";
import { FileTransfers } from "./capabilities/files/transfer.ts";
import { writingTools } from "./capabilities/files/write.ts";
import { commandsAdviser } from "./capabilities/help/commands.ts";
import { Integrations } from "./capabilities/integrations/integrations.ts";
import { IntegrationShelf } from "./capabilities/integrations/shelf.ts";
import { type Media, openMedia } from "./capabilities/media/index.ts";
import { EmbeddingMeter } from "./capabilities/memory/embedding-meter.ts";
import { Memory } from "./capabilities/memory/memory.ts";
import { memoryRecall } from "./capabilities/memory/recall.ts";
import { addMemoryTools } from "./capabilities/memory/tools.ts";
import { chatPost, type FindDestination } from "./capabilities/posting/chat-post.ts";
import { openRecall, type Platforms, type Recall } from "./capabilities/recall/index.ts";
import { openScheduling, type Scheduling } from "./capabilities/schedules/index.ts";
import type { Messenger } from "./capabilities/schedules/parts.ts";
import type { CapabilitySettings } from "./capabilities/settings.ts";
import { shellRun } from "./capabilities/shell/shell.ts";
import { openSkills, type Skills } from "./capabilities/skills/index.ts";
import { webFetch } from "./capabilities/web/fetch.ts";
import { webSearch } from "./capabilities/web/search.ts";
import { Agents } from "./core/agents/agents.ts";
import type { OpenFetch } from "./core/agents/models/transport.ts";
import type { Chat } from "./core/chats/chats.ts";
import type { Clock } from "./core/clock.ts";
import { Images } from "./core/files/images.ts";
import { Gate } from "./core/permissions/gate.ts";
import { openRecords, type Records } from "./core/records.ts";
import type { Settings } from "./core/settings.ts";
import { DATABASE, openStore } from "./core/store/open.ts";
import type { CallParts } from "./core/tools/call.ts";
import { ToolRegistry } from "./core/tools/registry.ts";
import { searchAdviser, toolSearch } from "./core/tools/search.ts";
import type { Adviser } from "./core/turns/adviser.ts";
import { WaitService } from "./core/turns/wait-service.ts";
import { Workspaces } from "./core/workspaces.ts";
import { MIGRATIONS } from "./schema/index.ts";

export interface RuntimeOptions {
  readonly home: string;
  /** The host's PATH, on which programs are looked for. */
  readonly path: string;
  readonly clock: Clock;
  readonly openFetch: OpenFetch;
  readonly findDestination: FindDestination;
  readonly platforms: Platforms;
  readonly messenger: Messenger;
  takesFiles(chat: Chat): boolean;
  showsVoice(chat: Chat): boolean;
  settings(): Settings & CapabilitySettings;
  redact(text: string): string;
  /** Adds a holder's current tokens to what `redact` hides. */
  hide(holder: string, secrets: readonly string[]): void;
  readonly version: string;
}

export interface Runtime extends CallParts {
  readonly agents: Agents;
  readonly waits: WaitService;
  readonly transfers: FileTransfers;
  readonly advisers: readonly Adviser[];
  readonly skills: Skills;
  readonly memory: Memory;
  readonly media: Media;
  readonly recall: Recall;
  readonly scheduling: Scheduling;
  readonly integrations: Integrations;
  readonly apps: Apps;
  readonly browsers: Browsers;
}

/** Opens the store in `home` and joins the core to the capabilities. Nothing runs until a scheduler is started on it. */
export function openRuntime(options: RuntimeOptions): Runtime {
  const { home, clock, openFetch, settings, redact } = options;
  const store = openStore(join(home, DATABASE), clock, MIGRATIONS);
  const records = openRecords(store, clock, settings, redact);
  const workspaces = new Workspaces(home, () => settings().folders);
  const gate = new Gate(records, settings, clock);
  const waits = new WaitService(records, gate, clock);

  const worker = new DocumentWorker(clock, options);
  const images = new Images(workspaces.scaled, (file, signal) => worker.scale(file, signal));
  const tools = gatherTools(records, workspaces, worker, images, options);
  const transfers = new FileTransfers(workspaces, records);
  tools.register(...transfers.tools);
  const recall = openRecall({ records, clock, settings, platforms: options.platforms });
  tools.register(...recall.tools);
  const proxy = () => settings().web.proxy;
  const skills = openSkills({ records, workspaces, clock, path: options.path, proxy }, gate);
  tools.register(...skills.tools);
  workspaces.addSource((chat) => skills.foldersOf(chat));
  const meter = new EmbeddingMeter({ records, clock, settings });
  const memory = new Memory({
    store,
    workspaces,
    clock,
    openFetch,
    meter,
    embeddings: () => settings().embeddings,
  });
  addMemoryTools(tools, { memory, records, workspaces, clock, timezone: () => settings().timezone });
  const integrations = new Integrations({
    ...options,
    store,
    settings: () => ({ servers: settings().mcp, publicUrl: settings().publicUrl }),
  });
  const apps = new Apps({ records, workspaces, gate, integrations, clock, settings, redact });
  tools.register(...apps.tools);
  tools.addShelf(apps);
  const mcpTools = new IntegrationShelf(integrations, gate, clock, apps);
  tools.addShelf(mcpTools);
  const agents = new Agents(options);
  const { discovery } = agents;
  const scheduling = openScheduling({
    ...options,
    discovery,
    records,
    workspaces,
    images,
    tools,
    gate,
    waits,
  });
  tools.register(...scheduling.tools);
  const browsers = new Browsers(home, records.people, options);
  tools.register(...browserTools(browsers, workspaces));
  // What all chats are told comes before what differs between them.
  const advisers = [
    memoryRecall(memory, records, workspaces, gate),
    recall.adviser,
    searchAdviser,
    commandsAdviser,
    foldersAdviser(workspaces, gate),
    mcpTools,
    actionsAdviser(() => settings().actions, gate),
    skills.adviser,
    apps.context,
    droppedDocuments({ worker, records, workspaces, gate, clock }),
  ];
  const media = openMedia({ ...options, records, workspaces, gate });
  tools.register(...media.tools);
  return {
    records,
    workspaces,
    images,
    tools,
    gate,
    agents,
    waits,
    transfers,
    advisers,
    skills,
    memory,
    media,
    recall,
    scheduling,
    integrations,
    apps,
    browsers,
    clock,
    settings,
    redact,
  };
}

function gatherTools(
  records: Records,
  workspaces: Workspaces,
  worker: DocumentWorker,
  images: Images,
  options: RuntimeOptions,
): ToolRegistry {
  const { home, path, clock, settings, findDestination, takesFiles } = options;
  const deliverables = new Deliverables(workspaces, records, takesFiles);
  const tools = new ToolRegistry();
  tools.register(
    chatPost(records, clock, findDestination),
    fileRead(workspaces, worker, images),
    ...writingTools(workspaces, records),
    fileList(workspaces),
    fileSearch(workspaces),
    fileSend(workspaces, deliverables),
    ...documentTools(worker, deliverables, workspaces),
    shellRun({
      settings: () => settings().shell,
      foldersOf: (chat) => workspaces.foldersOf(chat),
      clock,
      path,
      home,
    }),
    webFetch(() => settings().web),
    webSearch(() => settings().web),
    toolSearch(tools),
  );
  tools.addSource(() => settings().actions.map((action) => actionTool(action, { clock, path })));
  return tools;
}
