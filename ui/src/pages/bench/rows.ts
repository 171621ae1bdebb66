// The Bench's rows: which there are, and their order.

import type { AbsentRow, Backup, HandsetRow, Verdict } from "../../bindings";
import { matches } from "../../lib/words";

export interface BenchRow {
  key: string;
  name: string;
  serial: string;
  /** At most one of these is set. With neither, the row is only on the team's roster. */
  handset?: HandsetRow;
  backup?: Backup | null;
}

export function benchRows(handsets: HandsetRow[], absent: AbsentRow[]): BenchRow[] {
  return [
    ...handsets.map((handset) => ({
      key: `here ${handset.id}`,
      name: handset.name,
      serial: handset.id,
      handset,
    })),
    ...absent.map((row) => ({ key: `away ${row.backup?.id ?? row.serial}`, ...row })),
  ];
}

export const openChanges = ({ handset, backup }: BenchRow) =>
  handset?.open_changes ?? backup?.changes ?? [];

export const openedBy = ({ handset, backup }: BenchRow) => handset?.opened ?? backup?.opened;

const BEST_FIRST: Verdict[] = ["ready", "preparable", "unknown", "blocked"];

/** Each column's heading, and what it is sorted by. */
export const COLUMNS = {
  Handset: (row) => row.name,
  Android: (row) => row.handset?.android,
  GPU: (row) => row.handset?.gpu,
  Driver: (row) => row.handset?.ddk,
  Verdict: ({ handset }) => handset?.verdict && BEST_FIRST.indexOf(handset.verdict),
  Changes: (row) => openChanges(row).length,
} satisfies Record<string, (row: BenchRow) => string | number | null | undefined>;

export interface Order {
  column: keyof typeof COLUMNS;
  descending: boolean;
}

const { compare } = new Intl.Collator("en", { numeric: true });

/** Numbers sort as numbers, so r9 comes before r10. Rows with no value come last either way. */
export function sorted(rows: BenchRow[], { column, descending }: Order): BenchRow[] {
  const value = (row: BenchRow) => String(COLUMNS[column](row) ?? "");
  return rows.toSorted((a, b) => {
    const [first, second] = [value(a), value(b)];
    if (!first || !second) return Number(!first) - Number(!second);
    return compare(first, second) * (descending ? -1 : 1);
  });
}

export function filtered(rows: BenchRow[], search: string, verdict: Verdict | "any"): BenchRow[] {
  return rows.filter((row) => {
    const { model, android, gpu, ddk, reason } = row.handset ?? {};
    const fields = [
      row.name,
      row.serial,
      model,
      android,
      gpu,
      ddk,
      reason?.finding,
      openedBy(row)?.user,
    ];
    return matches(search, fields) && (verdict === "any" || verdict === row.handset?.verdict);
  });
}
