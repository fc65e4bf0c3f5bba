import { ArrowLeft, RotateCw } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { useClient } from "../../../client/hooks.ts";
import { Button } from "../../kit/button.tsx";
import { Form, useProblems } from "../../kit/form.tsx";
import { Notice } from "../../kit/status.tsx";
import { t } from "../../language/t.ts";
import type { BrowserState, Whose } from "./watch.ts";

export function AddressBar({ whose, state }: { whose: Whose; state: BrowserState }): ReactNode {
  const client = useClient();
  // It stands until it is sent, even if the page moves on meanwhile.
  const [typed, setTyped] = useState<string>();
  const isLocked = state.driver !== "you";

  async function go(to = ""): Promise<void> {
    await client.call("navigateBrowser", { ...whose, to });
    setTyped(undefined);
  }

  return (
    <>
      <Button
        look="quiet"
        icon={ArrowLeft}
        label={t`The page before`}
        disabled={isLocked}
        onClick={() => go("back")}
      />
      <Button
        look="quiet"
        icon={RotateCw}
        label={t`Reload`}
        disabled={isLocked}
        onClick={() => go("reload")}
      />
      <Form className="min-w-0 flex-1" onSubmit={({ to }) => go(to)}>
        <AddressField
          value={typed ?? state.url ?? ""}
          onChange={({ target }) => setTyped(target.value)}
          readOnly={isLocked}
        />
      </Form>
    </>
  );
}

function AddressField(field: ComponentProps<"input">): ReactNode {
  const [problem] = Object.values(useProblems());
  return (
    <div className="space-y-1.5">
      <input
        name="to"
        aria-label={t`The page's address`}
        aria-invalid={Boolean(problem)}
        className="control"
        placeholder="example.com"
        autoCapitalize="off"
        spellCheck={false}
        required
        {...field}
      />
      {problem && <Notice tone="bad">{problem}</Notice>}
    </div>
  );
}
