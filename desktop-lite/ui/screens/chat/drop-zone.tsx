import { Paperclip } from "lucide-react";
import { type DragEvent, type ReactNode, useState } from "react";
import { t } from "../../language/t.ts";

interface Props {
  readonly className: string;
  onFiles(files: FileList): void;
  readonly children: ReactNode;
}

export function DropZone({ className, onFiles, children }: Props): ReactNode {
  // Every element that a drag crosses tells of its entering and of its leaving.
  const [depth, setDepth] = useState(0);
  const forFiles =
    (act?: (event: DragEvent) => void) =>
    (event: DragEvent): void => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      act?.(event);
    };

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the composer's button does the same by keyboard
    <div
      className={className}
      onDragEnter={forFiles(() => setDepth((was) => was + 1))}
      onDragLeave={forFiles(() => setDepth((was) => Math.max(was - 1, 0)))}
      onDragOver={forFiles()}
      onDrop={forFiles(({ dataTransfer }) => {
        setDepth(0);
        onFiles(dataTransfer.files);
      })}
    >
      {children}
      {depth > 0 && (
        <p className="pointer-events-none absolute inset-2 flex items-center justify-center gap-2 rounded-2xl border-2 border-dashed border-accent bg-accent-soft/90 text-base font-medium text-accent">
          <Paperclip aria-hidden className="size-5" />
          {t`Drop files to attach them`}
        </p>
      )}
    </div>
  );
}
