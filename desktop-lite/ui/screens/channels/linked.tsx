import { Children, type ReactNode } from "react";
import { OutsideLink, Sentence } from "../../kit/text.tsx";

/** A platform's step or warning, whose web addresses can be followed. */
export function Linked({ text }: { text: string }): ReactNode {
  const pieces = text.split(/(https:\/\/[^\s`]*[^\s`.,)])/).map((piece, index) =>
    index % 2 ? (
      <OutsideLink key={piece} href={piece} className="underline underline-offset-2 wrap-anywhere">
        {piece}
      </OutsideLink>
    ) : (
      <Sentence key={piece} text={piece} />
    ),
  );
  return Children.toArray(pieces);
}
