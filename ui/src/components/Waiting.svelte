<!-- @component A line that says what is being waited for. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Spinner from "./Spinner.svelte";

  let { children }: { children: Snippet } = $props();
</script>

<p class="row muted" role="status"><Spinner />{@render children()}</p>
