import { readdirSync } from "node:fs";
import { join } from "node:path";

export const dataUrl = (file) => `data:image/png;base64,${file.content.toString("base64")}`;
export const textFile = (name: string, content: string | Buffer) => ({
  name,
  mediaType: "text/plain",
  content: Buffer.from(content),
});

export function savedFiles(team): string[] {
  const files = join(team.home.root, "workspaces/default");
  return readdirSync(files, { recursive: true, encoding: "utf8" }).filter((path) => path.includes("inbox/"));
}
