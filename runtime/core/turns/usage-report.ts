import type { Store } from "../store/store.ts";

export interface Spent {
  /** In and out together, as budgets count them. */
  readonly tokens: number;
  readonly usd: number;
}

interface Columns {
  day: string;
  model: string;
  person_id: number;
  chat_id: number;
}

/** What was used from a day on, by one person or by all, added up by a column. The largest comes first. */
export function spentBy<Column extends keyof Columns>(
  column: Column,
  { firstDay, personId }: { firstDay: string; personId?: number },
  store: Store,
): (Spent & { key: Columns[Column] })[] {
  return store.all(
    `SELECT ${column} AS key, total(input_tokens + output_tokens) AS tokens, total(usd) AS usd FROM usage
     WHERE day >= ? AND person_id IS coalesce(?, person_id) AND ${column} IS NOT NULL
     GROUP BY +${column} ORDER BY tokens DESC, usd DESC`,
    firstDay,
    personId ?? null,
  );
}
