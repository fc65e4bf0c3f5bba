/** Prometheus's text format, version 0.0.4. */

export const MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8";

export interface Sample {
  readonly value: number;
  readonly labels?: Readonly<Record<string, string>>;
  /** Added to the family's name, as a histogram's `_sum` is. */
  readonly suffix?: string;
}

export const gauge = familyOf("gauge");
export const counter = familyOf("counter");
export const histogram = familyOf("histogram");

function familyOf(type: string): (name: string, help: string, samples: number | readonly Sample[]) => string {
  return (name, help, samples) => {
    const all = typeof samples === "number" ? [{ value: samples }] : samples;
    return `# HELP ${name} ${help}\n# TYPE ${name} ${type}\n${all.map((sample) => lineOf(name, sample)).join("")}`;
  };
}

function lineOf(name: string, { value, labels = {}, suffix = "" }: Sample): string {
  const pairs = Object.entries(labels).map(
    ([label, text]) => `${label}="${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`,
  );
  return `${name}${suffix}${pairs.length > 0 ? `{${pairs.join(",")}}` : ""} ${value}\n`;
}

/** One sample for each entry, with its key as the label. */
export function by(label: string, values: Readonly<Record<string, number>>): Sample[] {
  return Object.entries(values).map(([key, value]) => ({ labels: { [label]: key }, value }));
}

/** What a histogram counts. */
export class Buckets {
  private readonly buckets: { readonly bound: number; count: number }[];
  private count = 0;
  private sum = 0;

  constructor(bounds: readonly number[]) {
    this.buckets = bounds.map((bound) => ({ bound, count: 0 }));
  }

  add(value: number): void {
    this.count++;
    this.sum += value;
    for (const bucket of this.buckets) if (value <= bucket.bound) bucket.count++;
  }

  samples(): Sample[] {
    return [
      ...this.buckets.map(({ bound, count }) => ({
        suffix: "_bucket",
        labels: { le: String(bound) },
        value: count,
      })),
      { suffix: "_bucket", labels: { le: "+Inf" }, value: this.count },
      { suffix: "_sum", value: this.sum },
      { suffix: "_count", value: this.count },
    ];
  }
}
