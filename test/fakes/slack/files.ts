import type { IncomingMessage, ServerResponse } from "node:http";
import { extname } from "node:path";
import { z } from "zod";
import type { FakeFile } from "../platform.ts";
import { type Args, parseJsonArg } from "./content.ts";
import type { Posting } from "./posting.ts";
import type { Methods } from "./reading.ts";
import { type Json, newId, refuse, type Workspace } from "./workspace.ts";

/** Slack works out the type of an upload by itself. */
const MEDIA_TYPES: Record<string, string> = {
  ".csv": "text/csv",
  ".md": "text/markdown",
  ".pdf": "application/pdf",
  ".png": "image/png",
  ".txt": "text/plain",
};

const completedFiles = z.tuple([z.object({ id: z.string() })]);

/** The file host, and the three steps of an upload. */
export class FileHost {
  readonly methods: Methods = {
    "files.getUploadURLExternal": (args) => this.#beginUpload(args),
    "files.completeUploadExternal": (args) => this.#completeUpload(args),
    "files.info": (args) => {
      this.#workspace.requireScope("files:read");
      return { file: this.#describe(args.file ?? "") };
    },
  };

  readonly #workspace: Workspace;
  readonly #posting: Posting;
  readonly #url: string;
  readonly #files = new Map<string, FakeFile>();
  readonly #uploads = new Map<string, { name: string; length: number; content?: Buffer }>();

  constructor(workspace: Workspace, posting: Posting, url: string) {
    this.#workspace = workspace;
    this.#posting = posting;
    this.#url = url;
  }

  /** Keeps a file, and gives the object that stands for it in a message. */
  add(file: FakeFile, id = newId("F")): Json {
    this.#files.set(id, file);
    return this.#describe(id);
  }

  handle(request: IncomingMessage, response: ServerResponse, body: Buffer): void {
    const [, area, id = ""] = String(request.url).split("/");
    const upload = this.#uploads.get(id);
    if (area === "files-pri") {
      this.#download(request, response, id);
    } else if (area === "upload" && upload?.length === body.length) {
      upload.content = body;
      response.end(`OK - ${body.length}`);
    } else if (area === "signin") {
      response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end("<html>Sign in</html>");
    } else {
      response.writeHead(404).end();
    }
  }

  #download(request: IncomingMessage, response: ServerResponse, id: string): void {
    const { botToken, scopes } = this.#workspace;
    const file = this.#files.get(id);
    if (request.headers.authorization !== `Bearer ${botToken}` || !scopes.has("files:read")) {
      response.writeHead(302, { location: "/signin" }).end();
    } else if (file) {
      response.writeHead(200, { "content-type": file.mediaType, "content-disposition": "attachment" });
      response.end(file.content);
    } else {
      response.writeHead(404).end();
    }
  }

  #describe(id: string): Json {
    const { name, mediaType, content, form } = this.#files.get(id) ?? refuse("file_not_found");
    const address = `${this.#url}/files-pri/${id}/download/${encodeURIComponent(name)}`;
    const clip = form === "voice" && { subtype: "slack_audio", transcription: { status: "processing" } };
    return { id, name, mimetype: mediaType, size: content.length, url_private_download: address, ...clip };
  }

  #beginUpload(args: Args): Json {
    this.#workspace.requireScope("files:write");
    const length = Number(args.length);
    if (!args.filename || !(length > 0)) refuse("invalid_arguments");
    const id = newId("F");
    this.#uploads.set(id, { name: args.filename, length });
    return { file_id: id, upload_url: `${this.#url}/upload/${id}` };
  }

  #completeUpload(args: Args): Json {
    this.#workspace.requireScope("files:write");
    const chat = this.#workspace.joined(args.channel_id).id;
    const [{ id }] =
      parseJsonArg(args.files, completedFiles, "invalid_arguments") ?? refuse("invalid_arguments");
    const upload = this.#uploads.get(id);
    if (!upload?.content) refuse("file_not_found");
    this.#uploads.delete(id);

    const mediaType = MEDIA_TYPES[extname(upload.name)] ?? "application/octet-stream";
    const file = { name: upload.name, mediaType, content: upload.content };
    const content = { text: "", subtype: "file_share", files: [this.add(file, id)] };
    this.#posting.publish({ chat, thread: args.thread_ts, content, file });
    return { files: content.files };
  }
}
