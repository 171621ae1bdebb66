<!-- @component The next round in one click: all that the goal needs, then a fresh start of the app. -->
<script lang="ts">
  import RotateCw from "@lucide/svelte/icons/rotate-cw";
  import { api } from "../api";
  import { Button, Card, Checkbox } from "../components";
  import { live, type Online } from "../state/live.svelte";
  import ChangeList from "./ChangeList.svelte";
  import LaunchResult from "./LaunchResult.svelte";

  /** `isMain` where no other button on the page makes the same changes. */
  let { handset, isMain = false }: { handset: Online; isMain?: boolean } = $props();

  const preferences = $derived(live.snapshot.preferences);
  const fix = $derived(handset.fixes.find(({ action }) => action.kind === "prepare"));
  let hasRun = $state(false);

  async function run() {
    hasRun = false;
    await api.prepareAndRelaunch(handset.id, fix?.seal ?? null);
    hasRun = true;
  }
</script>

{#if preferences.package && handset.verdict !== "blocked"}
  <Card title="Set up and start the app, in one click">
    {#snippet aside()}
      <Button variant={fix && isMain ? "primary" : "secondary"} icon={RotateCw} onclick={run}>
        Prepare and relaunch
      </Button>
    {/snippet}
    <p class="muted">
      {fix
        ? "Makes the changes below, then starts"
        : "No setting needs changing, so this just starts"}
      <code>{preferences.package}</code> afresh.
    </p>
    {#if fix}<ChangeList changes={fix.changes} />{/if}
    <Checkbox
      checked={preferences.keep_awake}
      onchange={({ currentTarget }) =>
        api.choose({ kind: "keep_awake", value: currentTarget.checked })}
    >
      Also keep the screen awake
    </Checkbox>
    {#if hasRun}<LaunchResult launch={handset.workload.last_launch} />{/if}
  </Card>
{/if}
