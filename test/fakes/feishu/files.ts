import type { Routes } from "./api.ts";
import { demand, Refusal, type World } from "./world.ts";

const MEGABYTE = 1024 * 1024;
const IMAGE_SIGNATURES = /^(\x89PNG|\xff\xd8|GIF8|RIFF)/;

export function fileRoutes(world: World): Routes {
  return {
    "POST /im/v1/images": async ({ body }) => {
      demand(body.image_type === "message", 234001, "Invalid request param.");
      const image = await read(body.image, body.image.name, 10 * MEGABYTE);
      if (!IMAGE_SIGNATURES.test(image.content.toString("latin1", 0, 4))) {
        throw new Refusal(234011, "Can't recognize the image format.");
      }
      return { data: { image_key: world.addFile("img", image) } };
    },

    "POST /im/v1/files": async ({ body }) => {
      const shown = {
        stream: {},
        opus: { form: "voice", seconds: body.duration / 1000 },
        mp4: { form: "video" },
      }[body.file_type];
      demand(shown && body.file_name, 234001, "Invalid request param.");
      const file = await read(body.file, body.file_name, 30 * MEGABYTE);
      return { data: { file_key: world.addFile("file", { ...file, ...shown }) } };
    },

    "GET /im/v1/messages/:id/resources/:key": ({ ids: [id, key], query, response }) => {
      demand(query.type === (key.startsWith("img") ? "image" : "file"), 234001, "Invalid request param.");
      demand(world.standing(id).content.includes(key), 234003, "File not in message.");
      const { mediaType, content } = world.files.get(key);
      return void response.writeHead(200, { "content-type": mediaType }).end(content);
    },
  };
}

async function read(upload: File, name: string, maxBytes: number) {
  demand(upload.size > 0, 234010, "File's size can't be 0.");
  demand(upload.size <= maxBytes, 234006, "The file size exceed the max value.");
  return { name, mediaType: upload.type, content: Buffer.from(await upload.arrayBuffer()) };
}
