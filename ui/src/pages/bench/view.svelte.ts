// How the user has arranged the Bench. It outlasts a change of page.
import { SvelteSet } from "svelte/reactivity";
import type { Verdict } from "../../bindings";
import type { Order } from "./rows";

class View {
  search = $state("");
  verdict = $state<Verdict | "any">("any");
  order = $state.raw<Order>({ column: "Device", descending: false });
  readonly ticked = new SvelteSet<string>();
}

export const view = new View();
