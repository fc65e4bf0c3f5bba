import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import * as prompts from "@clack/prompts";
import type { Command } from "commander";
import { FoyerClient } from "../../../desktop-lite/client/client.ts";
import {
  answerIn,
  LOOPBACK_PORT,
  loopbackReturn,
} from "../../../runtime/capabilities/integrations/oauth/address.ts";
import { codeOf, messageOf, Refusal } from "../../../runtime/core/errors.ts";
import { counted, shorten } from "../../../runtime/core/text.ts";
import { Dialogue } from "../../cli/dialogue.ts";
import { withGateway } from "../../cli/gateway-client.ts";
import { commandLine, printable, show, wantsJson } from "../../cli/output.ts";
import { describeService, type Integration } from "./cli.ts";
import { PAGE_HEADERS } from "./page.ts";

interface Options {
  readonly server?: string;
  readonly switch?: boolean;
  readonly personal?: boolean;
  readonly team?: boolean;
  readonly clientId?: string;
  readonly port?: string;
}

export async function connect(id: string, command: Command): Promise<void> {
  const options = command.opts<Options>();
  const dialogue = new Dialogue();
  async function work(client: FoyerClient): Promise<void> {
    const result = await new Flow(client, id, options, dialogue).run();
    const hint = dialogue.isTerminal
      ? ""
      : ` To let some work unasked: ${commandLine(`integrations tools ${id}`)}`;
    show(command, result, ({ tools }) => `${id} is connected, with ${counted(tools ?? 0, "tool")}.${hint}`);
    if (dialogue.isTerminal && !wantsJson(command)) await chooseTools(client, result);
  }
  await (options.server ? withServer(options.server, dialogue, work) : withGateway(work)).finally(() =>
    dialogue.close(),
  );
}

async function withServer(
  url: string,
  dialogue: Dialogue,
  work: (client: FoyerClient) => Promise<void>,
): Promise<void> {
  if (!/^https?:\/\//.test(url) || !URL.canParse(url))
    throw new Refusal("--server takes an address such as http://nas.local:8080.");
  const token =
    process.env.FOYER_TOKEN?.trim() ||
    (await dialogue.secret("The content of the file `token` in that Foyer's home"));
  await work(new FoyerClient({ url: url.replace(/\/+$/, ""), token })).catch((error: unknown) => {
    if (!(error instanceof TypeError && error.cause)) throw error;
    throw new Refusal(`No Foyer answers at ${url}. Check its \`server.host\`, or forward its port over SSH.`);
  });
}

class Flow {
  constructor(
    private readonly client: FoyerClient,
    private readonly id: string,
    private readonly options: Options,
    private readonly dialogue: Dialogue,
  ) {}

  async run(): Promise<Integration> {
    const { client, id, options } = this;
    const known = (await client.call("listIntegrations", {})).find((integration) => integration.id === id);
    if (known && options.clientId) await client.call("putIntegration", { id, ...(await this.ownApp()) });
    const { credentials, state, personal } = known ?? (await this.add());
    if (personal)
      this.dialogue.tell(`This connects the terminal's own account. Others send the bot \`!connect ${id}\`.`);
    if (credentials === "sign_in") return this.signIn();

    if (known && credentials === "token" && (options.switch || state === "needs_token"))
      await client.call("putIntegration", { id, token: await this.dialogue.secret("The new token") });
    const tried = await client.call("connectIntegration", { id });
    if (tried.state === "needs_token")
      throw new Refusal(`${id} does not accept its token. Run this again to enter another.`);
    return tried;
  }

  private async add(): Promise<Integration> {
    const { client, id, options, dialogue } = this;
    const service = (await client.call("listServices", {})).find((candidate) => candidate.id === id);
    if (!service)
      throw new Refusal(
        `${id} is neither in foyer.yaml nor in the catalogue. \`${commandLine("integrations add")}\` adds any MCP server.`,
      );
    const personal = options.team ? false : options.personal;
    dialogue.tell(describeService({ ...service, personal: personal ?? service.personal }));

    const app = service.needs === "own_app" || options.clientId ? await this.ownApp() : {};
    const token =
      service.needs === "token" && !options.clientId ? await dialogue.secret("The token") : undefined;
    return client.call("putIntegration", { id, personal, token, ...app });
  }

  private async ownApp(): Promise<{ client_id: string; client_secret?: string }> {
    const client_id = this.options.clientId ?? (await this.dialogue.text("The app's client id"));
    return {
      client_id,
      client_secret: (await this.dialogue.optionalSecret("Its client secret, if it has one")) || undefined,
    };
  }

  /** The browser may be on this computer or on any other, so the listener and a paste are both waited for. */
  private async signIn(): Promise<Integration> {
    const { client, id, options, dialogue } = this;
    const listener = await listenForReturn(options.port);
    try {
      const {
        link,
        redirect_uri: _,
        ...tried
      } = await client.call("connectIntegration", {
        id,
        switch_account: options.switch,
        redirect_uri: listener.address,
      });
      if (!link) return tried;
      const state = new URL(link).searchParams.get("state") ?? "";
      const returned = listener.returned(state);
      dialogue.tell(
        `Open this link and sign in:\n\n${link}\n\nIf the page after that does not load, paste its whole address here.`,
      );

      const pasted = dialogue.lineThat(
        (line) => answerIn(line) !== undefined,
        "That is not the whole address. It has `code=` in it.",
      );
      const address = await Promise.race([returned, pasted]);
      return await listener.report(client.call("finishSignIn", { address }));
    } finally {
      listener.close();
      dialogue.close();
    }
  }
}

async function chooseTools(client: FoyerClient, { id, personal }: Integration): Promise<void> {
  const tools = await client.call("listIntegrationTools", { id });
  if (tools.length === 0) return;
  const allowed = await prompts.multiselect({
    message: `Which tools may ${personal ? "you" : "members"} use unasked? At first, those are ticked that the server says only read.`,
    options: tools.map(({ name, description }) => ({
      value: name,
      hint: printable(shorten(description.replace(/\s+/g, " "), 60)),
    })),
    initialValues: tools.filter(({ ticked }) => ticked).map(({ name }) => name),
    required: false,
    maxItems: 15,
  });
  if (typeof allowed !== "symbol") await client.call("allowIntegrationTools", { id, allowed });
}

interface Listener {
  /** The redirect address that leads here. */
  readonly address: string;
  /** The address at which the browser comes back from the sign-in with this `state`. Any other visit is turned away. */
  returned(state: string): Promise<string>;
  /** Shows the waiting browser how the sign-in ended, and passes that on. */
  report<T>(finishing: Promise<T>): Promise<T>;
  close(): void;
}

/** Listens on this computer alone. It sees the code, which is of no use without the verifier that Foyer keeps. */
async function listenForReturn(typedPort: string = String(LOOPBACK_PORT)): Promise<Listener> {
  if (!/^\d{1,5}$/.test(typedPort) || Number(typedPort) > 65_535)
    throw new Refusal("--port takes a number up to 65535.");
  let awaited: { state: string; resolve(address: string): void } | undefined;
  const waiting: ServerResponse[] = [];

  const server = createServer(({ url = "" }, response) => {
    response.setHeaders(new Map(Object.entries({ ...PAGE_HEADERS, connection: "close" })));
    if (!awaited || answerIn(url)?.state !== awaited.state) {
      response.writeHead(400).end("This is not the end of the sign-in that the terminal is waiting for.");
      return;
    }
    waiting.push(response);
    awaited.resolve(url);
  });
  await once(server.listen(Number(typedPort), "127.0.0.1"), "listening").catch((error: unknown) => {
    throw new Refusal(
      `Port ${typedPort} cannot be used (${codeOf(error)}). End the other sign-in, or give another --port.`,
    );
  });

  function show(status: number, text: string): Promise<unknown> {
    return Promise.all(
      waiting
        .filter(({ closed }) => !closed)
        .map((response) => once(response.writeHead(status).end(text), "close")),
    );
  }

  return {
    address: loopbackReturn((server.address() as AddressInfo).port),
    returned: (state) =>
      new Promise((resolve) => {
        awaited = { state, resolve };
      }),
    async report(finishing) {
      await finishing.then(
        () => show(200, "Connected. You can close this page."),
        (error: unknown) => show(400, messageOf(error)),
      );
      return finishing;
    },
    close: () => server.close().closeAllConnections(),
  };
}
