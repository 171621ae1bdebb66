<script lang="ts">
  import { Disclosure } from "../components";
</script>

<Disclosure title="Why the numbers differ" quiet>
  <ul class="plain small muted">
    <li>
      <strong>Performance Advisor counts frames from its own view</strong>, under Streamline’s
      timeline, and not from the Frame chart. This page counts what reached the display.
    </li>
    <li>
      <strong>Pipeline compilation has been seen to double its figure</strong>: 120 for an app that
      showed 60. Capture after the warm-up.
    </li>
    <li>
      <strong>Generated frames count as presented.</strong> With frame generation, this rate is higher
      than the rate at which the app renders.
    </li>
    <li>
      <strong>“Mali GPU Cycles” is work, not clock rate.</strong> It counts the cycles in which the GPU
      was busy.
    </li>
  </ul>
</Disclosure>

<style>
  ul {
    gap: var(--space-3);
  }
  strong {
    color: var(--text);
    font-weight: 550;
  }
</style>
