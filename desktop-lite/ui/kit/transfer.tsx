/** Getting text and files into and out of the page. */
import { Copy } from "lucide-react";
import type { ReactNode } from "react";
import { t } from "../language/t.ts";
import { Button } from "./button.tsx";
import { toast } from "./toast.tsx";

const KEEP_URL_MS = 60_000;

export function saveAs(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
}

export function base64Of(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^data:.*,/, ""));
    reader.onerror = () => reject(new Error(t`That cannot be read. Is it a folder?`));
    reader.readAsDataURL(file);
  });
}

export function CopyButton({ text }: { text: string }): ReactNode {
  async function copy(): Promise<void> {
    // A page that came over plain HTTP from another computer has no clipboard.
    if (!navigator.clipboard)
      throw new Error(t`The browser allows no copying here. Select the text instead.`);
    await navigator.clipboard.writeText(text);
    toast(t`Copied.`);
  }
  return <Button look="quiet" icon={Copy} label={t`Copy`} onClick={copy} />;
}
