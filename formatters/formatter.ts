/** One message's worth of a longer text. Both forms are within the platform's limit and not blank. */
export interface Part {
  /** In the platform's own markup. */
  readonly markup: string;
  /** The same words without styling, for when the platform refuses the markup. It pings nobody either. */
  readonly plain: string;
  /** Whether the part holds an address that a platform might fetch for a link preview. */
  readonly hasLinks: boolean;
}

export interface FormatOptions {
  /** The text is still being written: unfinished syntax at its end is tidied, and no link is live. */
  readonly draft?: boolean;
}

/** Turns Markdown into a platform's messages. The same input always gives the same parts; blank input gives none. */
export type Formatter = (markdown: string, options?: FormatOptions) => Part[];
