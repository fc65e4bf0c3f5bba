import { ArrowLeft } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { buttonClasses } from "./button.tsx";

export function BackLink({ href, title }: { href: string; title: string }): ReactNode {
  return (
    <Link href={href} className={buttonClasses("quiet")}>
      <ArrowLeft aria-hidden className="size-4" />
      {title}
    </Link>
  );
}
