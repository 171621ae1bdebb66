<!-- @component A button that changes the handset, beside what it will change. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import * as api from "../api";
  import type { Fix } from "../bindings";
  import { Button, ProblemNotice } from "../components";
  import { Task } from "../lib/task.svelte";
  import { live, type Online } from "../state/live.svelte";
  import ChangeList from "./ChangeList.svelte";
  import StopCapture from "./StopCapture.svelte";

  interface Props {
    handset: Online;
    /** With none, there is nothing to change and nothing is drawn. */
    fix: Fix | undefined;
    variant?: "primary" | "secondary";
    /** In place of applying the fix and no more. */
    apply?: () => Promise<unknown>;
    children: Snippet;
  }

  let { handset, fix, variant = "primary", apply, children }: Props = $props();

  const task = new Task({ inline: true });
  const id = $props.id();
  const run = ({ action }: Fix) => task.run(apply ?? (() => api.applyFix(handset.id, action)));

  // A refusal also becomes its check's finding, and needs saying only once.
  const shown = $derived(live.snapshot.steps.flatMap((step) => step.checks));
  const isNews = $derived(!shown.some((check) => check.finding === task.problem?.message));
</script>

{#if fix}
  {const offered = $derived(fix)}
  <div class="fix row">
    <div class="grow" {id}><ChangeList changes={fix.changes} /></div>
    <Button
      variant={task.problem ? "secondary" : variant}
      aria-describedby={id}
      onclick={() => run(offered)}
      {children}
    />
  </div>
{/if}
{#if isNews}
  <ProblemNotice problem={task.problem} />
  {#if task.problem?.kind === "busy" && !handset.busy}
    <div class="row"><StopCapture {handset} onstopped={() => (task.problem = null)} /></div>
  {/if}
{/if}

<style>
  .fix {
    padding: var(--space-2) var(--space-2) var(--space-2) var(--space-3);
    border: 1px solid var(--border);
    border-radius: var(--radius-md);
    background: var(--sunken);
  }
</style>
