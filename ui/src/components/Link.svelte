<!-- @component A link that opens in the user's browser. `capabilities/wizard.json` lists the sites. -->
<script lang="ts">
  import ArrowUpRight from "@lucide/svelte/icons/arrow-up-right";
  import { openUrl } from "@tauri-apps/plugin-opener";
  import type { Snippet } from "svelte";

  let { href, children }: { href: string; children: Snippet } = $props();

  function open(event: MouseEvent) {
    event.preventDefault();
    void openUrl(href);
  }
</script>

<a {href} title={href} onclick={open}>{@render children()}<ArrowUpRight size={13} /></a>

<style>
  a {
    color: var(--accent-text);
    text-decoration-thickness: 1px;
    text-underline-offset: 0.2em;
  }
</style>
