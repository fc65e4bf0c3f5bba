import { EventEmitter, once } from "node:events";
import type { Page } from "playwright-core";
import { VIEWPORT } from "./input.ts";
import type { BrowserSession } from "./session.ts";
import type { BrowserTakeover, Person } from "./takeover.ts";

const JPEG_QUALITY = 70;
const FRAMES_PER_SECOND = 15;

export interface View {
  readonly isOpen: boolean;
  readonly url: string | undefined;
  readonly holder: Pick<Person, "id" | "name"> | undefined;
  readonly dialog: { readonly kind: string; readonly message: string } | undefined;
}

/** Streams a browser's screen. Frames are captured only while someone is watching. */
export class Screen {
  private readonly news = new EventEmitter<{ news: [] }>().setMaxListeners(0);
  private watchers = 0;
  private filmed: Page | undefined;
  private filming: Promise<unknown> = Promise.resolve();
  private frame: Buffer | undefined;

  constructor(
    private readonly session: BrowserSession,
    private readonly takeover: BrowserTakeover,
  ) {
    session.on("changed", () => this.follow());
  }

  get isWatched(): boolean {
    return this.watchers > 0;
  }

  get view(): View {
    const { browser } = this.session;
    const { holder } = this.takeover;
    return {
      isOpen: browser !== undefined,
      url: browser?.site && browser.page?.url(),
      holder: holder && { id: holder.id, name: holder.name },
      dialog: browser?.dialog && { kind: browser.dialog.type(), message: browser.dialog.message() },
    };
  }

  /**
   * The view when it changes, and frames as JPEG, through any number of openings and closings. Each is the newest
   * at the time that it is asked for, so a slow reader skips frames and nothing piles up.
   */
  async *watch(person: Person, signal: AbortSignal): AsyncGenerator<View | Buffer> {
    const leave = this.takeover.attend(person);
    this.watchers++;
    this.follow();
    try {
      let [toldView, toldFrame]: [string?, Buffer?] = [];
      while (!signal.aborted && !this.session.isGone) {
        const { view, frame } = this;
        if (JSON.stringify(view) !== toldView) {
          toldView = JSON.stringify(view);
          yield view;
        } else if (frame && frame !== toldFrame) {
          toldFrame = frame;
          yield frame;
        } else {
          await once(this.news, "news", { signal }).catch(() => {});
        }
      }
    } finally {
      this.watchers--;
      this.follow();
      leave();
    }
  }

  private follow(): void {
    const page = this.isWatched ? this.session.browser?.page : undefined;
    const earlier = this.filmed;
    if (page !== earlier) {
      this.filmed = page;
      this.frame = undefined;
      // Either fails only for a tab that has closed, and then another change follows.
      this.filming = this.filming
        .then(() => earlier?.screencast.stop())
        .catch(() => {})
        .then(() => page && this.film(page))
        .catch(() => {});
    }
    this.news.emit("news");
  }

  private film(page: Page): Promise<unknown> {
    return page.screencast.start({
      size: VIEWPORT,
      quality: JPEG_QUALITY,
      fps: FRAMES_PER_SECOND,
      onFrame: ({ data }) => {
        if (page !== this.filmed) return;
        this.frame = data;
        this.news.emit("news");
      },
    });
  }
}
