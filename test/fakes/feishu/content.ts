import { readMarkdown } from "./markdown.ts";
import { demand, type World } from "./world.ts";

const MAX_TABLES = 4;
const MAX_ELEMENTS = 200;

export interface Shown {
  text: string;
  markup: string;
  isStyled: boolean;
  buttons: { label: string; value: object }[];
  pings: string[];
  unfurled: string[];
  fileKey?: string;
}

/** What people see of a bot's message. Refuses whatever Feishu would. */
export function show(world: World, type: string, content: unknown): Shown {
  demand(typeof content === "string", 230001, "content must be a JSON string");
  const body = JSON.parse(content);
  const shown: Shown = { text: "", markup: "", isStyled: false, buttons: [], pings: [], unfurled: [] };

  if (type === "interactive") return { ...shown, ...showCard(body) };
  if (type === "post") return { ...shown, ...showPost(body) };
  demand(["image", "file", "audio", "media"].includes(type), 230001, `invalid msg_type ${type}`);
  const fileKey = type === "image" ? body.image_key : body.file_key;
  demand(
    world.files.has(fileKey) && fileKey.startsWith(type === "image" ? "img" : "file"),
    230001,
    "invalid key",
  );
  const form = { audio: "voice", media: "video" }[type];
  demand(
    world.files.get(fileKey).form === form,
    230055,
    "The type of file upload does not match the type of message being sent.",
  );
  return { ...shown, fileKey };
}

function showPost(post): Partial<Shown> {
  const nodes = post.zh_cn.content.flat();
  demand(
    nodes.every(({ tag }) => tag === "text"),
    230001,
    "unexpected tag in a post",
  );
  const text = nodes.map((node) => node.text).join("\n");
  demand(text.trim(), 230001, "empty post");
  const unfurled = text.match(/https?:\/\/\S+/g) ?? [];
  return { text, markup: text, unfurled, pings: text.match(/<at\b[^>]*>/gi) ?? [] };
}

function showCard(card): Partial<Shown> {
  demand(card.schema === "2.0", 230099, "Failed to create card content, ext=unknown schema");
  demand(
    card.config?.update_multi === true,
    230099,
    "Failed to create card content, ext=update_multi is false",
  );
  const elements = card.body.elements.flatMap(flatten);
  demand(elements.length <= MAX_ELEMENTS, 230099, "Failed to create card content, ext=too many elements");

  const [words, ...others] = elements;
  const buttons = others.filter(({ tag }) => tag === "button").map(showButton);
  if (words.tag === "div") return { text: plainText(words.text), markup: words.text.content, buttons };

  demand(words.tag === "markdown", 230099, `Failed to create card content, ext=unknown tag ${words.tag}`);
  const { text, pings, elements: kinds } = readMarkdown(words.content);
  const tables = kinds.filter((kind) => kind === "table_open").length;
  demand(
    tables <= MAX_TABLES,
    230099,
    "Failed to create card content, ext=ErrCode: 11310; table number over limit",
  );
  demand(
    !kinds.includes("image"),
    230099,
    "Failed to create card content, ext=ErrCode: 200570; invalid image key",
  );
  return { text, markup: words.content, isStyled: true, pings, buttons };
}

function flatten(element): object[] {
  return [element, ...(element.columns ?? element.elements ?? []).flatMap(flatten)];
}

function showButton({ text, behaviors: [{ type, value }] }) {
  demand(
    type === "callback" && typeof value === "object",
    230099,
    "a button needs a callback with an object",
  );
  return { label: plainText(text), value };
}

function plainText({ tag, content }): string {
  demand(tag === "plain_text" && content.trim(), 230099, "Failed to create card content, ext=invalid text");
  return content;
}
