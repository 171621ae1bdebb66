<!-- @component Copies `text`. Without children it is an icon, named "Copy" and `what`. -->
<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import Copy from "@lucide/svelte/icons/copy";
  import { writeText } from "@tauri-apps/plugin-clipboard-manager";
  import type { Snippet } from "svelte";
  import { messages } from "../lib/messages.svelte";
  import Button from "./Button.svelte";

  interface Props {
    text: string | (() => Promise<string>);
    what: string;
    children?: Snippet;
  }

  let { text, what, children }: Props = $props();
  let copied = $state(false);

  async function copy() {
    await writeText(typeof text === "string" ? text : await text());
    messages.announce(`Copied ${what}`);
    copied = true;
    setTimeout(() => (copied = false), 1500);
  }
</script>

<Button
  variant={children ? "secondary" : "quiet"}
  icon={copied ? Check : Copy}
  title="Copy {what}"
  onclick={copy}
  {children}
/>
