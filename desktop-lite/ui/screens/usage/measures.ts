import type { Output } from "../../../client/hooks.ts";
import { formatNumber } from "../../language/format.ts";

export type Usage = Output<"getUsage">;
export type Measure = "tokens" | "usd";

export function formatAmount(value: number, measure: Measure): string {
  if (measure === "tokens") return formatNumber(value, { notation: "compact", maximumSignificantDigits: 3 });
  const digits = value > 0 && value < 0.1 ? 4 : 2;
  return formatNumber(value, {
    style: "currency",
    currency: "USD",
    currencyDisplay: "narrowSymbol",
    maximumFractionDigits: digits,
  });
}

export function limitOf(budget: Usage["budget"], measure: Measure): number | null {
  return budget[`${measure}_per_day`];
}
