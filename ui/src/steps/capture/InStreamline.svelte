<!-- @component What to do in Streamline, in the order of its screens. -->
<script lang="ts">
  import ExternalLink from "@lucide/svelte/icons/external-link";
  import { api } from "../../api";
  import { Button, Card, CodeBlock, CopyButton, Disclosure } from "../../components";
  import { messages } from "../../lib/messages.svelte";
  import ReportButton from "../../parts/ReportButton.svelte";
  import { live, type Online } from "../../state/live.svelte";
  import { navigation } from "../../state/navigation.svelte";

  let { handset }: { handset: Online } = $props();

  const { streamline, preferences } = $derived(live.snapshot);
  const sheet = $derived(handset.capture);
  const isNext = $derived(
    handset.verdict && !handset.obstacle && handset.recording_state === "none",
  );

  async function openStreamline() {
    await api.openTool("streamline");
    messages.succeed("Streamline is starting. It stays open if you close NX Ready.");
  }
</script>

{#snippet pick(label: string, value: string | null)}
  {#if value}
    <div class="pick">
      <span class="muted">{label}</span>
      <code class="grow">{value}</code>
      <CopyButton text={value} what={label.toLowerCase()} />
    </div>
  {/if}
{/snippet}

<Card title="In Streamline">
  {#snippet aside()}
    <ReportButton ids={[handset.id]} />
    {#if streamline.length}
      <Button
        variant={isNext ? "primary" : "secondary"}
        icon={ExternalLink}
        onclick={openStreamline}
      >
        Open Streamline
      </Button>
    {:else}
      <Button
        variant={isNext ? "primary" : "secondary"}
        onclick={() => navigation.go("streamline")}
      >
        Get Streamline (step 1)
      </Button>
    {/if}
  {/snippet}
  <ol aria-label="What to do in Streamline">
    <li>
      In the Start view, choose <strong>Android (adb)</strong>, the device and the app.
      {@render pick("Device", sheet.device)}
      {@render pick("App", sheet.package)}
      {@render pick("Override activity", sheet.activity)}
      {@render pick("Arguments", sheet.arguments)}
    </li>
    <li>
      Tick <strong>Use advanced mode</strong> and open <strong>Select counters</strong>. Add the
      counters of {sheet.template ? "this template" : "the template that is named after this GPU"},
      and
      <strong>save</strong> them.
      {@render pick("Template", sheet.template)}
      {@render pick("Must be listed", sheet.timeline_counter)}
    </li>
    {#if preferences.goal === "nx"}
      <li>In <strong>Capture settings</strong>, leave GPU Timeline layer driver on Auto.</li>
    {/if}
    <li>
      Unlock the device and start the capture, which launches the app. Keep the app in front, and
      make it do the work to capture for about 30 seconds.
      {@render pick("Your note", sheet.note)}
    </li>
    <li>
      Stop the capture, and let Streamline analyse it. If it asks for process images, you can
      decline: only its CPU views need them.
    </li>
  </ol>
  {#if sheet.headless}
    <Disclosure title="Or capture from a script" quiet>
      <CodeBlock text={sheet.headless} what="the command" />
      <p class="muted small">
        It prepares, captures for 30 seconds and restores. <code>session.xml</code> is a session that
        you saved in Streamline.
      </p>
    </Disclosure>
  {/if}
</Card>

<style>
  .pick {
    display: flex;
    align-items: center;
    gap: var(--space-3);
    margin-block: calc(-1 * var(--space-1) / 2);
  }

  .pick span {
    flex: none;
    width: 7.5rem;
    font-size: var(--text-sm);
  }

  code {
    white-space: pre-wrap;
  }
</style>
