<script lang="ts">
  import type { LucideProps } from "@lucide/svelte";
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";

  let { size = 16 }: LucideProps = $props();
</script>

<span><LoaderCircle {size} /></span>

<style>
  span {
    display: inline-flex;
    animation: turn 1s linear infinite;
  }
  @keyframes turn {
    to {
      rotate: 1turn;
    }
  }
</style>
