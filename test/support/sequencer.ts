import { BaseSequencer, type TestSpecification } from "vitest/node";

/** Files that take long for their size. */
const LONG = /\/(soak|audiences|crash|package|providers)\.test\.ts$|\/(conformance|desktop-lite\/ui)\//;

/** Without the times of an earlier run Vitest goes by size, and a long file could run last and alone. */
export class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isLong = ({ moduleId }: TestSpecification) => Number(LONG.test(moduleId));
    return (await super.sort(files)).sort((a, b) => isLong(b) - isLong(a));
  }
}
