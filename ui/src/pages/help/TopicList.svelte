<script lang="ts">
  import { Sentence } from "../../components";
  import type { Topic } from "./topics";

  let { topics }: { topics: Topic[] } = $props();
</script>

<dl class="stack">
  {#each topics as topic (topic)}
    <div>
      <dt><Sentence text={topic.title} /></dt>
      {#each topic.lines as line, index (index)}<dd class="muted">
          <Sentence text={line} />
        </dd>{/each}
    </div>
  {/each}
</dl>

<style>
  dl,
  dd {
    margin: 0;
  }
  dt {
    font-weight: 550;
  }
</style>
