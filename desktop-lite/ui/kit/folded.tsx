import { ChevronRight } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { t } from "../language/t.ts";
import { useProblems } from "./form.tsx";

interface FoldedProps {
  readonly title: string;
  readonly startsOpen?: boolean;
  /** The names of the fields inside. It opens by itself when one of them has a problem. */
  readonly fields?: readonly string[];
  readonly children: ReactNode;
}

export function Folded({ title, startsOpen = false, fields = [], children }: FoldedProps): ReactNode {
  const element = useRef<HTMLDetailsElement>(null);
  const [wasOpenAtFirst] = useState(startsOpen);
  const problems = useProblems();
  const faulty = fields.some((name) => name in problems) ? problems : undefined;
  // The browser keeps whether it is open, so each refusal opens it anew, also one that repeats the last.
  useEffect(() => {
    if (faulty && element.current) element.current.open = true;
  }, [faulty]);

  return (
    <details ref={element} className="group" open={wasOpenAtFirst}>
      <summary className="flex w-fit items-center gap-1 rounded py-1 font-medium text-muted hover:text-ink">
        <ChevronRight aria-hidden className="size-4 shrink-0 group-open:rotate-90" />
        {title}
      </summary>
      <div className="mt-3 space-y-4">{children}</div>
    </details>
  );
}

/** Fields that few need. */
export function Advanced({ fields, children }: Pick<FoldedProps, "fields" | "children">): ReactNode {
  return (
    <Folded title={t`Advanced`} fields={fields}>
      <div className="grid gap-4 sm:grid-cols-2">{children}</div>
    </Folded>
  );
}
