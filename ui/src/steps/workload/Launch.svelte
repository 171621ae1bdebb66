<script lang="ts">
  import Play from "@lucide/svelte/icons/play";
  import { api } from "../../api";
  import { Button, Card, Checkbox, ConfirmButton, Field, Notice } from "../../components";
  import { Task } from "../../lib/task.svelte";
  import Findings from "../../parts/Findings.svelte";
  import LaunchResult from "../../parts/LaunchResult.svelte";
  import { live, type Online } from "../../state/live.svelte";

  let { handset }: { handset: Online } = $props();

  // Read once: a snapshot that lags a keystroke behind must not overwrite what is being typed.
  const remembered = live.snapshot.preferences;
  const { last_launch, has_new_build, is_running, running, is_seen_running } = $derived(
    handset.workload,
  );

  let card = $state<HTMLElement>();

  const task = new Task();

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    if (!task.running) void task.run(launch);
  }

  async function launch() {
    await api.launchApp(handset.id);
    // The result is drawn below the button, where a small window would hide it.
    card?.scrollIntoView();
  }
</script>

{#snippet clearRecord()}
  <div class="row">
    <ConfirmButton
      label="Clear the record and launch"
      question="Clear Android’s record on {handset.name}?"
      onconfirm={() => api.clearRecordAndLaunch(handset.id)}
    >
      <p>
        This drops the GPU usage statistics of every app, which a restart would drop too. No setting
        or app data is touched.
      </p>
    </ConfirmButton>
  </div>
{/snippet}

<Card title="Run it once" {@attach (element) => void (card = element)}>
  {#if has_new_build}
    <Notice tone="caution" title="A new build has been installed">
      <p>Launch it to see that it still starts.</p>
    </Notice>
  {/if}
  <form {onsubmit}>
    <Field
      label="Launch arguments (optional)"
      placeholder="--es scene forest"
      value={remembered.arguments}
      problem={live.refused("arguments")?.error}
      oninput={({ currentTarget }) => api.choose({ kind: "arguments", value: currentTarget.value })}
    >
      <Button
        variant={last_launch?.running ? "secondary" : "primary"}
        icon={Play}
        type="submit"
        busy={task.running}
      >
        {is_running ? "Launch again" : "Launch"}
      </Button>
    </Field>
  </form>
  <LaunchResult launch={last_launch} />
  {#if running}<Findings
      view={running}
      details="All about the running app"
      extras={{ "extensions.earlier": clearRecord }}
    />{/if}
  {#if is_seen_running !== null}
    <Checkbox
      checked={is_seen_running}
      onchange={({ currentTarget }) =>
        api.choose({ kind: "workload_runs", value: currentTarget.checked })}
    >
      {live.snapshot.preferences.goal === "nx"
        ? "I know how to turn the ML effect on in this app"
        : "I know how to make this app run its kernels"}
      <span class="muted">(only a capture shows that it ran)</span>
    </Checkbox>
  {/if}
  <Field
    label="How to reach the workload (a note for step 7)"
    placeholder="Main menu › Benchmark › Upscaling on"
    value={remembered.note}
    oninput={({ currentTarget }) => api.choose({ kind: "note", value: currentTarget.value })}
  />
</Card>
