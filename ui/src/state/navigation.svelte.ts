import { tick } from "svelte";
import { api } from "../api";
import type { Step } from "../bindings";

/** A step, or the id of one of `pages/index.ts`. */
export type Place = Step | (string & {});

class Navigation {
  place = $state<Place>("streamline");

  /** Also moves the focus, so that the keyboard and screen readers carry on from the new heading. */
  go = async (place: Place) => {
    this.place = place;
    await tick();
    document.querySelector("main")?.scrollTo(0, 0);
    document.querySelector<HTMLElement>("main h1")?.focus({ preventScroll: true });
  };

  /** Goes to a step of one handset, connected or not. */
  open = async (id: string, step: Step) => {
    await api.choose({ kind: "handset", value: id });
    await this.go(step);
  };
}

export const navigation = new Navigation();
