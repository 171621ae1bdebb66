<script lang="ts">
  import type { Step } from "../bindings";
  import { Button } from "../components";
  import { live } from "../state/live.svelte";
  import { navigation } from "../state/navigation.svelte";

  let { step, isMain = false }: { step: Step; isMain?: boolean } = $props();

  const number = $derived(live.snapshot.steps.findIndex((view) => view.step === step) + 1);
</script>

<div class="row">
  <Button variant={isMain ? "primary" : "secondary"} onclick={() => navigation.go(step)}>
    Go to step {number}
  </Button>
</div>
