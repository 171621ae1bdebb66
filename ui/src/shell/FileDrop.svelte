<!-- @component Takes a file dropped anywhere on the window, and says first what it will do with it. -->
<script lang="ts">
  import FileDown from "@lucide/svelte/icons/file-down";
  import { getCurrentWebview } from "@tauri-apps/api/webview";
  import { onMount } from "svelte";
  import { api } from "../api";
  import { EmptyState } from "../components";
  import { Task } from "../lib/task.svelte";
  import { fileName } from "../lib/words";
  import { explainer } from "../state/explainer.svelte";
  import { install } from "../state/install.svelte";
  import { live } from "../state/live.svelte";
  import { navigation, type Place } from "../state/navigation.svelte";

  let hovering = $state<string>();
  const replay = new Task();

  function useOf(file: string): { promise: string; place: Place; run?: () => Promise<unknown> } {
    const { handset } = live;
    // An app bundle goes this way too, so that the engine can say why it isn't an APK.
    if (/\.(apks?|apkm|xapk|aab)$/i.test(file)) {
      return handset
        ? {
            promise: `Drop to install on ${handset.name}`,
            place: "workload",
            run: () => install.run(handset.id, file),
          }
        : { promise: "Connect a handset before you install", place: "connect" };
    }
    if (/\.zip$/i.test(file)) {
      return {
        promise: "Drop to replay this support bundle",
        place: "connect",
        run: () => replay.run(() => api.startReplay(file)),
      };
    }
    return /\.toml$/i.test(file)
      ? {
          promise: "Drop to use as team requirements",
          place: "bench",
          run: () => api.chooseRequirements(file),
        }
      : { promise: "Drop to explain", place: "explain", run: () => explainer.explainFile(file) };
  }

  async function take(file: string) {
    const { place, run } = useOf(file);
    await navigation.go(place);
    await run?.();
  }

  onMount(() => {
    void getCurrentWebview().onDragDropEvent(({ payload }) => {
      if (payload.type === "over") return;
      hovering = payload.type === "enter" ? payload.paths[0] : undefined;
      if (payload.type === "drop" && payload.paths[0]) void take(payload.paths[0]);
    });
  });
</script>

{#if hovering}
  <aside aria-label="Dropping a file">
    <div>
      <EmptyState icon={FileDown} title={useOf(hovering).promise}>{fileName(hovering)}</EmptyState>
    </div>
  </aside>
{/if}

<style>
  aside {
    position: fixed;
    inset: 0;
    display: grid;
    place-items: center;
    background: var(--backdrop);
  }
  div {
    width: 30rem;
    padding: var(--space-3);
    border-radius: var(--radius-md);
    background: var(--surface);
    box-shadow: var(--shadow-lg);
  }
</style>
