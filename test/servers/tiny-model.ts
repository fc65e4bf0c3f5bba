/**
 * Writes a model of about 100 kB that llama.cpp and Ollama load like any other. Its weights are set by hand: it
 * makes one tool call, and once a conversation holds a tool result it answers everything with one sentence.
 */

export const ANSWER = ["Hello", " from", " a", " real", " server."];
const CALL = { name: "tool_search", arguments: { query: "reminder" } };

const CALL_TOKENS = ["<tool_call>", `\n${JSON.stringify(CALL).replace(/([:,])/g, "$1 ")}\n`, "</tool_call>"];
const RESULT = "<tool_response>";

/** ChatML with tool calls as JSON, from which llama.cpp derives its grammar and its parser. */
const TEMPLATE = String.raw`
{%- if tools %}{{- '<|im_start|>system\nTools:\n' }}
  {%- for tool in tools %}{{- tool | tojson }}{{- '\n' }}{%- endfor %}{{- '</s>\n' }}
{%- endif %}
{%- for message in messages %}
  {{- '<|im_start|>' + message.role + '\n' }}
  {%- if message.role == 'tool' %}{{- '<tool_response>' + message.content + '</tool_response>' }}
  {%- elif message.content %}{{- message.content }}{%- endif %}
  {%- for call in message.tool_calls or [] %}
    {{- '<tool_call>\n{"name": "' + call.function.name + '", "arguments": ' }}
    {{- call.function.arguments | tojson }}{{- '}\n</tool_call>' }}
  {%- endfor %}
  {{- '</s>\n' }}
{%- endfor %}
{%- if add_generation_prompt %}{{- '<|im_start|>assistant\n' }}{%- endif %}`.trim();

/** The same in Go's syntax, for Ollama. */
export const OLLAMA_TEMPLATE = `{{ if .Tools }}<|im_start|>system
Tools:
{{ range .Tools }}{{ . }}
{{ end }}</s>
{{ end }}{{ range .Messages }}<|im_start|>{{ .Role }}
{{ if eq .Role "tool" }}<tool_response>{{ .Content }}</tool_response>{{ else }}{{ .Content }}{{ end }}{{ if .ToolCalls }}<tool_call>
{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
{{ end }}</tool_call>{{ end }}</s>
{{ end }}<|im_start|>assistant
`;

const WIDTH = 32;
const TOKEN_TYPES = { normal: 1, unknown: 2, control: 3, word: 4, byte: 6 };
const WORDS = [...ANSWER, ...CALL_TOKENS, RESULT];
const VOCABULARY: [string, number][] = [
  ["<unk>", TOKEN_TYPES.unknown],
  ["<s>", TOKEN_TYPES.control],
  ["</s>", TOKEN_TYPES.control],
  ...Array.from({ length: 256 }, (_, byte): [string, number] => [
    `<0x${byte.toString(16).padStart(2, "0").toUpperCase()}>`,
    TOKEN_TYPES.byte,
  ]),
  ["▁", TOKEN_TYPES.normal],
  ...WORDS.map((word): [string, number] => [word, TOKEN_TYPES.word]),
];

export function tinyModel(): Buffer {
  const tokens = VOCABULARY.map(([token]) => token);
  // Each word has a dimension of its own. All other tokens share the first, and the last says "there is a result".
  const dimensionOf = (token: string) => WORDS.indexOf(token) + 1;
  const HAS_RESULT = WIDTH - 1;
  const table = (cells: [token: string, dimension: number, weight: number][]) =>
    matrix(
      tokens.length,
      cells.map(([token, dimension, weight]) => [tokens.indexOf(token), dimension, weight]),
    );
  const inOrder = (words: string[]) =>
    words.map((word, index): [string, number, number] => [
      words[index + 1] ?? "</s>",
      dimensionOf(word),
      100,
    ]);
  const ones = { shape: [WIDTH], values: new Float32Array(WIDTH).fill(1) };

  return gguf(
    {
      "general.architecture": text("llama"),
      "general.file_type": number(0),
      "llama.context_length": number(65_536),
      "llama.embedding_length": number(WIDTH),
      "llama.feed_forward_length": number(WIDTH),
      "llama.block_count": number(1),
      "llama.attention.head_count": number(1),
      "llama.attention.head_count_kv": number(1),
      "llama.attention.layer_norm_rms_epsilon": fraction(1e-5),
      "tokenizer.ggml.model": text("llama"),
      "tokenizer.ggml.tokens": list(tokens.map(text)),
      "tokenizer.ggml.scores": list(tokens.map(() => fraction(0))),
      "tokenizer.ggml.token_type": list(VOCABULARY.map(([, type]) => ({ type: 5, bytes: u32(type) }))),
      "tokenizer.ggml.bos_token_id": number(1),
      "tokenizer.ggml.eos_token_id": number(2),
      "tokenizer.chat_template": text(TEMPLATE),
    },
    {
      "token_embd.weight": table(tokens.map((token) => [token, dimensionOf(token), 1])),
      "output_norm.weight": ones,
      "output.weight": table([
        [CALL_TOKENS[0], 0, 100],
        [CALL_TOKENS[0], HAS_RESULT, -2000],
        [ANSWER[0], 0, 90],
        ...inOrder(CALL_TOKENS),
        ...inOrder(ANSWER),
      ]),
      // With no queries and keys, attention takes the mean of all tokens, which shows whether one is a result.
      "blk.0.attn_norm.weight": ones,
      "blk.0.attn_q.weight": matrix(WIDTH),
      "blk.0.attn_k.weight": matrix(WIDTH),
      "blk.0.attn_v.weight": matrix(WIDTH, [[0, dimensionOf(RESULT), 1]]),
      "blk.0.attn_output.weight": matrix(WIDTH, [[HAS_RESULT, 0, 200]]),
      "blk.0.ffn_norm.weight": ones,
      "blk.0.ffn_gate.weight": matrix(WIDTH),
      "blk.0.ffn_up.weight": matrix(WIDTH),
      "blk.0.ffn_down.weight": matrix(WIDTH),
    },
  );
}

function matrix(rows: number, cells: number[][] = []): Tensor {
  const values = new Float32Array(rows * WIDTH);
  for (const [row, column, weight] of cells) values[row * WIDTH + column] = weight;
  return { shape: [WIDTH, rows], values };
}

type Tensor = { shape: number[]; values: Float32Array };
type Value = { type: number; bytes: Buffer };

const u32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const string = (value: string) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);

const number = (value: number): Value => ({ type: 4, bytes: u32(value) });
const fraction = (value: number): Value => ({ type: 6, bytes: Buffer.from(Float32Array.of(value).buffer) });
const text = (value: string): Value => ({ type: 8, bytes: string(value) });
const list = (items: Value[]): Value => ({
  type: 9,
  bytes: Buffer.concat([u32(items[0].type), u64(items.length), ...items.map(({ bytes }) => bytes)]),
});

/** Version 3 of the format, with 32-bit floats. Data starts at a multiple of 32 bytes, as each tensor here does. */
function gguf(metadata: Record<string, Value>, tensors: Record<string, Tensor>): Buffer {
  const counts = [tensors, metadata].map((part) => u64(Object.keys(part).length));
  const head = [Buffer.from("GGUF"), u32(3), ...counts];
  for (const [key, { type, bytes }] of Object.entries(metadata)) head.push(string(key), u32(type), bytes);

  let offset = 0;
  for (const [name, { shape, values }] of Object.entries(tensors)) {
    head.push(string(name), u32(shape.length), ...shape.map(u64), u32(0), u64(offset));
    offset += values.byteLength;
  }
  const header = Buffer.concat(head);
  const data = Object.values(tensors).map(({ values }) => Buffer.from(values.buffer));
  return Buffer.concat([header, Buffer.alloc(-header.length & 31), ...data]);
}
