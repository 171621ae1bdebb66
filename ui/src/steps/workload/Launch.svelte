<script lang="ts">
  import Play from "@lucide/svelte/icons/play";
  import { api } from "../../api";
  import { Button, Card, Checkbox, Field, Notice } from "../../components";
  import { Task } from "../../lib/task.svelte";
  import LaunchResult from "../../parts/LaunchResult.svelte";
  import { live, type Online } from "../../state/live.svelte";

  let { handset }: { handset: Online } = $props();

  // Read once: a snapshot that lags a keystroke behind must not overwrite what is being typed.
  const remembered = live.snapshot.preferences;
  const { last_launch, has_new_build, is_running } = $derived(handset.workload);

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
  <Checkbox
    checked={handset.workload.is_seen_running}
    onchange={({ currentTarget }) =>
      api.choose({ kind: "workload_runs", value: currentTarget.checked })}
  >
    I have seen the ML workload run in this app <span class="muted">(this finishes the step)</span>
  </Checkbox>
  <Field
    label="How to reach the workload (a note for step 7)"
    placeholder="Main menu › Benchmark › Upscaling on"
    value={remembered.note}
    oninput={({ currentTarget }) => api.choose({ kind: "note", value: currentTarget.value })}
  />
</Card>
