import { Component, type ReactNode } from "react";
import { Button } from "../kit/button.tsx";
import { problemOf } from "../kit/problem.ts";
import { Notice } from "../kit/status.tsx";
import { t } from "../language/t.ts";

/** Keeps a fault to the part that has it. The usual one is a script that an upgrade has replaced, which a reload mends. */
export class Boundary extends Component<{ children: ReactNode }, { problem?: string }> {
  override state: { problem?: string } = {};

  static getDerivedStateFromError(error: unknown): { problem: string } {
    return { problem: problemOf(error) };
  }

  override render(): ReactNode {
    const { problem } = this.state;
    if (problem === undefined) return this.props.children;
    return (
      <div className="p-6">
        <Notice tone="bad" action={<Button onClick={() => location.reload()}>{t`Reload`}</Button>}>
          {t`This could not be shown: ${problem}`}
        </Notice>
      </div>
    );
  }
}
