<script lang="ts">
  import FlaskConical from "@lucide/svelte/icons/flask-conical";
  import * as api from "../api";
</script>

<div class="row small">
  <FlaskConical size={14} />
  <p class="grow">
    <strong>Demo.</strong> These handsets are simulated, and so is all that they report.
  </p>
  <button onclick={() => api.setDemo(false)}>Leave the demo</button>
</div>

<style>
  div {
    padding: 0.125rem var(--space-4);
    background: var(--caution-soft);
    color: var(--caution);
  }
  button {
    min-height: 1.5rem;
    font-weight: 500;
    text-decoration: underline;
    text-underline-offset: 0.2em;
  }
</style>
