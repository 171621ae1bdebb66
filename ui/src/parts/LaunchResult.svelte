<script lang="ts">
  import type { LaunchReport } from "../bindings";
  import { CodeBlock, Notice, Sentence } from "../components";
  import EvidenceList from "./EvidenceList.svelte";

  let { launch }: { launch: LaunchReport | null } = $props();
</script>

{#if launch}
  <Notice tone={launch.running ? "good" : "bad"} title={launch.finding}>
    {#if launch.remedy}<p><Sentence text={launch.remedy} /></p>{/if}
  </Notice>
  {#if launch.crash_log}<CodeBlock text={launch.crash_log} what="the crash log" />{/if}
  <EvidenceList evidence={launch.evidence} />
{/if}
