<script lang="ts">
  import RotateCw from "@lucide/svelte/icons/rotate-cw";
  import * as api from "../../api";
  import { Button, Card, Choice, Disclosure } from "../../components";
  import DebuggableBuild from "../../guides/DebuggableBuild.svelte";
  import CheckCard from "../../parts/CheckCard.svelte";
  import KeepAwake from "../../parts/KeepAwake.svelte";
  import { live, type Online } from "../../state/live.svelte";
  import AppPicker from "./AppPicker.svelte";
  import InstallStatus from "./InstallStatus.svelte";
  import Launch from "./Launch.svelte";
  import Overrides from "./Overrides.svelte";

  let { handset }: { handset: Online } = $props();

  const { apps, launchers, activity, is_not_debuggable } = $derived(handset.workload);
  const app = $derived(live.snapshot.preferences.package);
</script>

<InstallStatus {handset} />

<AppPicker {handset}>
  {#key app}
    <Disclosure title="Another activity, or a work profile" quiet><Overrides /></Disclosure>
  {/key}
</AppPicker>

{#snippet build()}<DebuggableBuild />{/snippet}
{#if app}<CheckCard id="app" guide={is_not_debuggable && build} />{/if}

{#if apps?.length === 0 && !is_not_debuggable}
  <Card title="How to make a debuggable build"><DebuggableBuild /></Card>
{/if}

{#if app && live.check("activity")?.status !== "skip"}
  <CheckCard id="activity">
    {#if launchers.some((launcher) => launcher !== activity)}
      <div class="stack tight" role="radiogroup" aria-label="Launch activity">
        {#each launchers as launcher (launcher)}
          <Choice
            group="activity"
            title={launcher}
            chosen={launcher === activity}
            onchoose={() => api.choose({ kind: "activity", value: launcher })}
          />
        {/each}
      </div>
    {:else if !activity}
      <div class="row">
        <Button icon={RotateCw} onclick={() => api.resolveLaunchActivity(handset.id)}>
          Look again
        </Button>
      </div>
    {/if}
  </CheckCard>
{/if}

{#if activity}
  <Launch {handset} />
  {#if live.check("screen")?.status !== "pass"}<KeepAwake {handset} />{/if}
{/if}
