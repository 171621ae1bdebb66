<script lang="ts">
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import * as api from "../api";
  import { Button, Choice } from "../components";
  import InstallStreamline from "../guides/InstallStreamline.svelte";
  import CheckCard from "../parts/CheckCard.svelte";
  import { live } from "../state/live.svelte";

  const { streamline: installs, system } = $derived(live.snapshot);
</script>

{#snippet install()}<InstallStreamline {system} />{/snippet}

<CheckCard id="streamline" guide={!installs.length && install}>
  {#if installs.length > 1}
    <div class="stack tight" role="radiogroup" aria-label="Streamline installs">
      {#each installs as { folder, version }, index (folder)}
        <Choice
          group="streamline"
          title="Streamline {version ?? 'of an unknown version'}"
          detail={folder}
          chosen={index === 0}
          onchoose={() => api.chooseStreamline(folder)}
        />
      {/each}
    </div>
  {/if}
  <div class="row">
    <Button icon={FolderOpen} onclick={api.pickStreamline}>Choose its folder…</Button>
  </div>
</CheckCard>
