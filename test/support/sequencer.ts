import { BaseSequencer, type TestSpecification } from "vitest/node";

/** Files that take long for their size. */
const LONG = /\/(soak|audiences|crash|package|providers)\.test\.ts$/;

/** Without the times of an earlier run Vitest goes by size, and a long file would run last and alone. */
export class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const sorted = await super.sort(files);
    // A process is kept only while the next file is of its project.
    return sorted.sort(
      (a, b) =>
        a.project.name.localeCompare(b.project.name) ||
        Number(LONG.test(b.moduleId)) - Number(LONG.test(a.moduleId)),
    );
  }
}
