<script lang="ts">
  import Messages from "./Messages.svelte";
</script>

<Messages />
