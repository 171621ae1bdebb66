<script lang="ts">
  import { CodeBlock } from "../components";

  const SOURCES = [
    { where: "On an Android device", command: "adb shell cmd gpu vkjson" },
    { where: "On a Linux board, with Vulkan", command: "vulkaninfo --summary" },
    { where: "On a Linux board, with OpenCL", command: "clinfo" },
    { where: "With no cable: in the device’s Chrome", command: "chrome://gpu" },
  ];
</script>

<div class="sources">
  {#each SOURCES as { where, command } (command)}
    <div class="stack tight">
      <p class="muted small">{where}</p>
      <CodeBlock text={command} what={command} />
    </div>
  {/each}
</div>

<style>
  .sources {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: var(--space-3);
  }
</style>
