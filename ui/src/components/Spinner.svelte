<script lang="ts">
  import type { LucideProps } from "@lucide/svelte";
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";

  let { size = 16 }: LucideProps = $props();
</script>

<span><LoaderCircle {size} /></span>

<style>
  span {
    display: inline-flex;
    /* In steps: a smooth turn repaints sixty times a second on a computer without a GPU. */
    animation: turn 1s steps(12) infinite;
  }
  @keyframes turn {
    to {
      rotate: 1turn;
    }
  }
</style>
