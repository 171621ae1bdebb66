<!-- @component The name and the APK of the setup in use. Its other parts are the step's own fields. -->
<script lang="ts">
  import { api } from "../../api";
  import type { SetupView } from "../../bindings";
  import { Button, ConfirmButton, CopyButton, Field } from "../../components";
  import { Task } from "../../lib/task.svelte";
  import { live } from "../../state/live.svelte";

  let { setup }: { setup: SetupView } = $props();

  const { apk } = $derived(live.snapshot.preferences);
  const renaming = new Task({ inline: true });
</script>

<Field
  label="Setup name"
  value={setup.name}
  problem={renaming.problem ?? undefined}
  onchange={({ currentTarget: { value } }) =>
    renaming.run(() => api.choose({ kind: "rename_setup", value }))}
>
  <Button onclick={() => api.choose({ kind: "copy_setup" })}>Duplicate</Button>
  {#if setup.is_own}
    {const label = $derived(setup.is_teams ? "Reset" : "Delete")}
    <ConfirmButton
      {label}
      question="{label} {setup.name}?"
      onconfirm={() => api.choose({ kind: "delete_setup" })}
    >
      <p>
        {setup.is_teams
          ? "It goes back to what the team’s file says."
          : "Its arguments and its note are lost. The app stays installed."}
      </p>
    </ConfirmButton>
  {/if}
</Field>
<Field
  label="APK, or its folder"
  hint="Run installs it whenever it differs from the device’s. Blank for none."
  value={apk ?? ""}
  onchange={({ currentTarget: { value } }) =>
    api.choose({ kind: "apk", value: value.trim() || null })}
>
  <Button
    onclick={async () => {
      const [value] = await api.pickApks();
      if (value) await api.choose({ kind: "apk", value });
    }}
  >
    Choose…
  </Button>
</Field>
{#if setup.toml}
  <div class="row">
    <CopyButton text={setup.toml} what="the setup">Copy for the team’s file</CopyButton>
  </div>
{/if}
