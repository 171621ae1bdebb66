<!-- @component Long work on many bytes, and the way to stop it. -->
<script lang="ts">
  import type { Progress } from "../bindings";
  import { Button } from "../components";

  interface Props {
    doing: string;
    progress: Progress | null;
    oncancel: () => unknown;
  }

  let { doing, progress, oncancel }: Props = $props();

  const megabytes = (bytes: number) => (bytes / 1e6).toFixed(1);
</script>

<div class="row">
  <div class="stack tight grow">
    <p class="muted small">
      {doing}{#if progress?.total}: {megabytes(progress.done)} of {megabytes(progress.total)} MB{:else}…{/if}
    </p>
    <progress aria-label={doing} value={progress?.done ?? 0} max={Math.max(progress?.total ?? 0, 1)}
    ></progress>
  </div>
  <Button onclick={oncancel}>Cancel</Button>
</div>
