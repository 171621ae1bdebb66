<script lang="ts">
  import Smartphone from "@lucide/svelte/icons/smartphone";
  import { SvelteSet } from "svelte/reactivity";
  import type { Verdict } from "../../bindings";
  import {
    Button,
    Card,
    EmptyState,
    Page,
    ProblemNotice,
    Select,
    Sentence,
  } from "../../components";
  import DemoOffer from "../../parts/DemoOffer.svelte";
  import { VERDICT } from "../../parts/looks";
  import ReportButton from "../../parts/ReportButton.svelte";
  import { live } from "../../state/live.svelte";
  import { navigation } from "../../state/navigation.svelte";
  import BenchTable from "./BenchTable.svelte";
  import DoOnEach from "./DoOnEach.svelte";
  import { benchRows, filtered, sorted } from "./rows";
  import TeamRequirements from "./TeamRequirements.svelte";

  let search = $state("");
  let verdict: Verdict | "any" = $state("any");
  const selected = new SvelteSet<string>();

  const { handsets, absent, problems, preferences } = $derived(live.snapshot);
  const all = $derived(benchRows(handsets, absent));
  const shown = $derived(filtered(all, search, verdict));

  // The buttons never act on a handset that the filter hides.
  const connected = $derived(
    sorted(shown, { column: "Handset", descending: false }).flatMap(({ handset }) => handset ?? []),
  );
  const ticked = $derived(connected.filter(({ id }) => selected.has(id)));
  const targets = $derived(ticked.length ? ticked : connected);
  const isWhole = $derived(!ticked.length && shown.length === all.length);
  const scope = $derived(isWhole ? "all" : ticked.length ? "selected" : "shown");

  const verdicts = $derived([
    { value: "any" as const, label: `All (${all.length})` },
    ...(Object.keys(VERDICT) as Verdict[]).map((value) => ({
      value,
      label: `${VERDICT[value].word} (${handsets.filter((row) => row.verdict === value).length})`,
    })),
  ]);
</script>

<Page
  title="Bench"
  lead="Every handset at a glance, judged for the goal above{preferences.package
    ? ` and for ${preferences.package}`
    : ''}."
  wide
>
  {#snippet actions()}
    <ReportButton ids={isWhole ? [] : targets.map(({ id }) => id)} />
    <DoOnEach chore="Restore" rows={targets} {scope} />
    <DoOnEach chore="Prepare" rows={targets} {scope} />
  {/snippet}

  {#each problems as problem, index (index)}<ProblemNotice {problem} />{/each}

  {#if all.length}
    <Card>
      <div class="row">
        <div class="grow">
          <input
            type="search"
            aria-label="Filter"
            placeholder="Filter by name, GPU, driver or person"
            bind:value={search}
          />
        </div>
        <Select
          label="Show"
          value={verdict}
          options={verdicts}
          onchange={(value) => (verdict = value)}
        />
      </div>
      <BenchTable rows={shown} {selected} />
      {#if !shown.length}<p class="muted">No handset matches the filter.</p>{/if}
    </Card>
  {:else}
    <EmptyState icon={Smartphone} title="The bench is empty">
      <Sentence text={live.obstacle?.finding ?? ""} />
      Each handset gets a row here as soon as it is plugged in.
      {#snippet actions()}
        <Button variant="primary" onclick={() => navigation.go("connect")}>Connect a device</Button>
        <DemoOffer />
      {/snippet}
    </EmptyState>
  {/if}

  <TeamRequirements />
</Page>
