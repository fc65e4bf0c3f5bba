import { counted } from "../../core/text.ts";

const KEPT_BYTES_EACH_END = 500_000;

/** What a program prints, in bounded memory: the start and the end of it. */
export class Output {
  private head: Buffer = Buffer.alloc(0);
  private tail: Buffer = Buffer.alloc(0);
  totalBytes = 0;

  add(chunk: Buffer): void {
    const room = KEPT_BYTES_EACH_END - this.head.length;
    if (room > 0) this.head = Buffer.concat([this.head, chunk.subarray(0, room)]);
    this.tail = Buffer.concat([this.tail, chunk.subarray(room)]).subarray(-KEPT_BYTES_EACH_END);
    this.totalBytes += chunk.length;
  }

  text(): string {
    const droppedBytes = this.totalBytes - this.head.length - this.tail.length;
    const gap = droppedBytes > 0 ? `\n[${counted(droppedBytes, "byte")} left out]\n` : "";
    return Buffer.concat([this.head, Buffer.from(gap), this.tail])
      .toString()
      .trimEnd();
  }
}
