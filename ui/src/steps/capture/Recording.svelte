<!-- @component What Streamline is recording now. In the demo, buttons stand in for Streamline's. -->
<script lang="ts">
  import { api } from "../../api";
  import { Button, Card } from "../../components";
  import Findings from "../../parts/Findings.svelte";
  import StopCapture from "../../parts/StopCapture.svelte";
  import { live, type Online } from "../../state/live.svelte";
  import { navigation } from "../../state/navigation.svelte";

  let { handset }: { handset: Online } = $props();

  const { is_demo, verify } = $derived(live.snapshot);

  async function check(path: string) {
    await api.checkCapture(path);
    await navigation.go("verify");
  }

  // Only a capture that is saved while this step is open is news here.
  const openedAt = Date.now();
  const saved = $derived(
    verify.offered && Date.parse(verify.offered.modified) > openedAt ? verify.offered.path : null,
  );
</script>

{#snippet stop()}<div class="row"><StopCapture {handset} /></div>{/snippet}

<Card aria-label="The recording">
  {#if handset.recording_state === "none" && !handset.recording.shown.some(({ status }) => status === "unknown")}
    <div class="row">
      <p class="grow muted" role="status">
        {saved ? "The capture has been saved." : "Waiting for Streamline to start recording."}
      </p>
      {#if saved}{const path = $derived(saved)}<Button
          variant="primary"
          onclick={() => check(path)}
        >
          Check the capture
        </Button>{/if}
    </div>
  {:else}
    <Findings
      view={handset.recording}
      details="All about the recording"
      extras={{ "recording.stale": stop }}
    />
  {/if}
  {#if is_demo && handset.capture.package}
    <div class="row">
      <span class="muted small">Play Streamline’s part:</span>
      {#if handset.recording_state === "recording"}
        <Button onclick={() => api.stopDemoRecording(handset.serial)}>Stop and save</Button>
      {:else}
        <Button onclick={() => api.startDemoRecording(handset.serial, true)}>
          Start a capture
        </Button>
        <Button onclick={() => api.startDemoRecording(handset.serial, false)}>
          Start, with the template forgotten
        </Button>
      {/if}
    </div>
  {/if}
</Card>
