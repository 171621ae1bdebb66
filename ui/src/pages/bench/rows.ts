// The Bench's rows: which there are, and their order.

import type { HandsetRow, Outstanding, Snapshot, Verdict } from "../../bindings";
import { matches } from "../../lib/words";

export interface BenchRow {
  id: string;
  name: string;
  serial: string;
  /** Unless it is not connected. */
  handset?: HandsetRow;
  open?: Outstanding;
}

type Shelf = Pick<Snapshot, "handsets" | "absent" | "outstanding">;

export function benchRows({ handsets, absent, outstanding }: Shelf): BenchRow[] {
  const present = handsets.map((handset) => ({ ...handset, serial: handset.id, handset }));
  return [...present, ...absent].map((row) => ({
    ...row,
    open: outstanding.find(({ id }) => id === row.id),
  }));
}

const BEST_FIRST: Verdict[] = ["ready", "preparable", "unknown", "blocked"];

/** Each column's heading, and what it is sorted by. */
export const COLUMNS = {
  Device: (row) => row.name,
  Android: (row) => row.handset?.android,
  GPU: (row) => row.handset?.gpu,
  Driver: (row) => row.handset?.ddk,
  Verdict: ({ handset }) => handset?.verdict && BEST_FIRST.indexOf(handset.verdict),
  Changes: (row) => row.open?.changes.length ?? 0,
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

interface Filter {
  search: string;
  verdict: Verdict | "any";
  ticked: ReadonlySet<string>;
}

/** A ticked row always stays, so that the buttons act on just what is in sight. */
export function filtered(rows: BenchRow[], { search, verdict, ticked }: Filter): BenchRow[] {
  return rows.filter(({ id, name, serial, handset, open }) => {
    const { model, brand, android, build, gpu, ddk } = handset ?? {};
    const people = open?.authors.map(({ user }) => user) ?? [];
    const isFound = matches(search, [
      name,
      serial,
      model,
      brand,
      android,
      build,
      gpu,
      ddk,
      ...people,
    ]);
    return ticked.has(id) || (isFound && (verdict === "any" || verdict === handset?.verdict));
  });
}
