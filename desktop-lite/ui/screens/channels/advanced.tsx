import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useProblems } from "../../kit/form.tsx";
import { t } from "../../language/t.ts";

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
  const hasProblem = fields.some((name) => name in problems);
  return (
    <details
      open={isOpen || hasProblem}
      onToggle={(event) => setOpen(event.currentTarget.open)}
      className="group"
    >
      <summary className="flex w-fit items-center gap-1 rounded py-1 font-medium text-muted hover:text-ink">
        <ChevronRight aria-hidden className="size-4 group-open:rotate-90" />
        {t`Advanced`}
      </summary>
      <div className="mt-3 grid gap-4 sm:grid-cols-2">{children}</div>
    </details>
  );
}
