import type { LucideProps } from "@lucide/svelte";
import type { Component } from "svelte";

export type Icon = Component<LucideProps>;

/** A colour with a meaning. See `styles/tokens.css`. */
export type Tone = "neutral" | "accent" | "good" | "caution" | "bad";

/** How a status is drawn: always an icon and a word, never only a colour. */
export interface Look {
  icon: Icon;
  word: string;
  tone: Tone;
}
