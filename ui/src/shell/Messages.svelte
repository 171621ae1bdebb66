<script lang="ts">
  import { Button, Notice, Sentence } from "../components";
  import { messages } from "../lib/messages.svelte";
  import X from "@lucide/svelte/icons/x";
</script>

<aside class="stack" aria-label="Messages">
  <div class="visually-hidden" role="log" aria-live="polite" id="announcements">
    {#each messages.announcements as announcement (announcement)}<p>{announcement.text}</p>{/each}
  </div>
  {#each messages.toasts as toast (toast)}
    <div class="toast">
      <Notice tone={toast.tone} title={toast.message}>
        {#if toast.remedy}<p><Sentence text={toast.remedy} /></p>{/if}
      </Notice>
      <span>
        <Button variant="quiet" icon={X} title="Dismiss" onclick={() => messages.dismiss(toast)} />
      </span>
    </div>
  {/each}
</aside>

<style>
  aside {
    position: fixed;
    right: var(--space-4);
    bottom: var(--above-footer);
    width: 27rem;
  }
  .toast {
    position: relative;
    border-radius: var(--radius-md);
    box-shadow: var(--shadow-lg);
  }
  .toast :global(.notice) {
    padding-right: 2.75rem;
  }
  span {
    position: absolute;
    top: 0.375rem;
    right: 0.375rem;
  }
</style>
