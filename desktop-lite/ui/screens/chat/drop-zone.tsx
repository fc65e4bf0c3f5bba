import { Paperclip } from "lucide-react";
import type { ReactNode } from "react";
import { useFileDrop } from "../../kit/file-drop.ts";
import { t } from "../../language/t.ts";

interface Props {
  readonly className: string;
  onFiles(files: File[]): void;
  readonly children: ReactNode;
}

export function DropZone({ className, onFiles, children }: Props): ReactNode {
  const { isOver, handlers } = useFileDrop(onFiles);
  return (
    <div className={className} {...handlers}>
      {children}
      {isOver && (
        <p className="pointer-events-none absolute inset-2 flex items-center justify-center gap-2 rounded-2xl border-2 border-dashed border-accent bg-accent-soft/90 text-base font-medium text-accent">
          <Paperclip aria-hidden className="size-5" />
          {t`Drop files to attach them`}
        </p>
      )}
    </div>
  );
}
