<!-- @component A handset that is not connected, and still has changes that this computer made. -->
<script lang="ts">
  import { api } from "../../api";
  import type { Backup } from "../../bindings";
  import { Badge, Card, Checkbox, ConfirmButton, Notice, Sentence } from "../../components";
  import { messages } from "../../lib/messages.svelte";
  import { byline } from "../../lib/words";
  import { DISCONNECTED } from "../../parts/looks";
  import { live } from "../../state/live.svelte";
  import ChangeTable from "./ChangeTable.svelte";

  let { name, backup }: { name: string; backup: Backup } = $props();

  const restoreOnReconnect = (is_wanted: boolean) =>
    api.choose({ kind: "restore_on_reconnect", value: { backup: backup.id, is_wanted } });
  const forget = async () => (await api.forgetAbsent(backup.id)).forEach(messages.succeed);
</script>

<Card title={name}>
  {#snippet aside()}<Badge look={DISCONNECTED} />{/snippet}
  <p class="muted">
    Serial number {backup.serial}.
    {#if backup.opened}Changed by {byline(backup.opened)}.{/if}
  </p>
  {#if backup.damage}
    <Notice tone="bad" title={backup.damage.finding}>
      <p><Sentence text={backup.damage.remedy} /></p>
    </Notice>
  {:else}
    <ChangeTable changes={backup.changes} />
  {/if}
  <div class="row">
    <div class="grow">
      <Checkbox
        checked={live.snapshot.preferences.restore_on_reconnect.includes(backup.id)}
        onchange={({ currentTarget }) => restoreOnReconnect(currentTarget.checked)}
      >
        Restore when it reconnects
      </Checkbox>
    </div>
    <ConfirmButton label="Forget this handset" question="Forget {name}?" onconfirm={forget}>
      <p>
        This computer stops reminding you of it. Its settings stay changed. The handset keeps its
        own record, so it can still be restored once it is connected.
      </p>
    </ConfirmButton>
  </div>
</Card>
