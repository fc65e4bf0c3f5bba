// Makes inputs for any door from its schema, from the names of its fields, and from what other doors have answered.

const LEARNT = /^(id|name|version|sha256|\w+_id)$/;
const KEPT = 3;

export class DoorInputs {
  /** By topic and field, the newest first. */
  private readonly learnt = new Map<string, unknown[]>();
  private readonly usual: Record<string, unknown[]>;
  private count = 0;

  constructor({ people, groups }) {
    const [other, ...some] = [1, 2, 3, 4, 5].map((index) => `telegram:${people[index].id}`);
    const group = `telegram:${groups[0]}`;
    const words = ["the release notes"];
    this.usual = {
      ...Object.fromEntries(
        "q query search words message instruction text".split(" ").map((name) => [name, words]),
      ),
      ...Object.fromEntries("address group chat chats".split(" ").map((name) => [name, [group]])),
      who: some,
      people: some,
      other: [other],
      to: [group, "moved.md"],
      path: ["notes.md", "new.xlsx", "new.docx", "new.pptx", "new.png", "new"],
      old: ["release"],
      data: ["aGVsbG8="],
      command: ["true"],
      when: ["every Monday at 9"],
      cron: ["0 9 * * 1"],
      sentence: ["in 2 hours stretch"],
      scope: ["files.read"],
      scopes: ["files.read"],
      kinds: ["person,group,schedule,direct"],
      workspace_id: ["default"],
      kind: ["text"],
      body: ["{}"],
    };
  }

  /** Remembers the ids and names in an answer. */
  learn(topic: string, answer: unknown): void {
    if (answer === null || typeof answer !== "object") return;
    for (const [field, value] of Object.entries(Array.isArray(answer) ? answer.slice(0, KEPT) : answer)) {
      if (typeof value === "object") this.learn(topic, value);
      else if (value !== undefined && LEARNT.test(field))
        this.learnt.set(
          keyOf(topic, field),
          [...new Set([value, ...this.known(topic, field)])].slice(0, KEPT),
        );
    }
  }

  /**
   * Inputs to try in turn: with what is required, and then also with each optional field that has a usual value.
   * Each has those of the `given` fields that the schema knows.
   */
  *for(topic: string, schema, given: object): Generator<Record<string, unknown>> {
    const names = Object.keys(schema.properties ?? {});
    const fixed = Object.fromEntries(Object.entries(given).filter(([name]) => names.includes(name)));
    const fuller = {
      ...schema,
      required: [...(schema.required ?? []), ...names.filter((name) => this.usual[name])],
    };
    for (let attempt = 0; attempt < 6; attempt++)
      for (const shape of attempt < 2 ? [schema, fuller] : [schema])
        yield { ...this.valueOf(topic, "", shape, attempt), ...fixed };
  }

  private known(topic: string, field: string): unknown[] {
    return this.learnt.get(keyOf(topic, field)) ?? [];
  }

  private valueOf(topic: string, field: string, whole, attempt: number) {
    const schema = whole.anyOf?.[0] ?? whole.oneOf?.[0] ?? whole;
    const pick = (values: unknown[]) => values[attempt % values.length];
    const type = [schema.type].flat()[0];
    if ("const" in schema) return schema.const;
    if (schema.enum)
      return schema.enum.find((value) => this.usual[field]?.includes(value)) ?? pick(schema.enum);
    if (type === "array") return [this.valueOf(topic, field, schema.items ?? {}, attempt)];
    if (type === "boolean") return true;
    if (type === "object")
      return Object.fromEntries(
        (schema.required ?? []).map((name) => [
          name,
          this.valueOf(topic, name, schema.properties[name], attempt),
        ]),
      );
    // `session_id` is an `id` of `/sessions`.
    const known = [...this.known(topic, field), ...this.known(field.replace(/_id$/, ""), "id")];
    if (type === "integer" || type === "number")
      return pick([...known.filter(Number.isInteger), Math.max(schema.minimum ?? 1, 1)]);
    return String(pick([...(this.usual[field] ?? known), `walk${++this.count}`]));
  }
}

/** `/schedules`, `foyer schedules` and `schedule_list` have the same topic. */
function keyOf(topic: string, field: string): string {
  return `${topic.replace(/s$/, "")} ${field}`;
}
