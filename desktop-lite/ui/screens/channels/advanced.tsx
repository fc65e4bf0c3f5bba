import { ChevronRight } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { useProblems } from "../../kit/form.tsx";
import { t } from "../../language/t.ts";

export function Folded({ title, children, ...details }: ComponentProps<"details">): ReactNode {
  return (
    <details className="group" {...details}>
      <summary className="flex w-fit items-center gap-1 rounded py-1 font-medium text-muted hover:text-ink">
        <ChevronRight aria-hidden className="size-4 shrink-0 group-open:rotate-90" />
        {title}
      </summary>
      <div className="mt-3">{children}</div>
    </details>
  );
}

/** Fields that few need. It opens by itself when one of them has a problem. */
export function Advanced({
  fields,
  children,
}: {
  fields: readonly string[];
  children: ReactNode;
}): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const problems = useProblems();
  return (
    <Folded
      title={t`Advanced`}
      open={isOpen || fields.some((name) => name in problems)}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <div className="grid gap-4 sm:grid-cols-2">{children}</div>
    </Folded>
  );
}
