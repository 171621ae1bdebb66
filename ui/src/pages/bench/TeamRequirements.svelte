<script lang="ts">
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import { api } from "../../api";
  import { Button, Card, CodeBlock, Disclosure, ProblemNotice, Stats } from "../../components";
  import { Task } from "../../lib/task.svelte";
  import { count } from "../../lib/words";
  import { live } from "../../state/live.svelte";

  const EXAMPLE = `goal = "nx"
package = "com.example.game"
min_android = 14
min_ddk = "r56p0"
min_version_code = 42

[[handsets]]
serial = "A1B2C3"
name = "Shelf 1"

[[setups]]
name = "NSS on"
package = "com.example.game"
apk = "builds/game.apk"
arguments = ["--ez", "upscale", "true"]`;

  const team = $derived(live.snapshot.requirements);
  const file = $derived(live.snapshot.preferences.requirements_file);
  const stats = $derived(
    Object.entries({
      "Minimum Android": team?.min_android,
      "Minimum driver": team?.min_ddk,
      "Minimum version code": team?.min_version_code,
      Roster: team?.handsets.length && count(team.handsets.length, "device"),
    }).flatMap(([label, value]) => (value ? [{ label, value: String(value) }] : [])),
  );

  const task = new Task({ inline: true });
  const pick = () =>
    task.run(async () => {
      const picked = await api.pickRequirements();
      if (picked) await api.chooseRequirements(picked);
    });
</script>

<Card title="Team requirements">
  {#snippet aside()}
    {#if file}
      <Button variant="quiet" onclick={() => api.chooseRequirements(null)}>Stop using it</Button>
    {/if}
    <Button icon={FolderOpen} onclick={pick}>Choose a file…</Button>
  {/snippet}
  <ProblemNotice problem={task.problem} />
  {#if file}
    <p class="muted">
      From <code>{file}</code>. Edits to its minimums, roster and setups count at once.
    </p>
    {#if stats.length}<Stats {stats} />{/if}
  {:else if team}
    <p class="muted">As they were when the bundle was made.</p>
    {#if stats.length}<Stats {stats} />{/if}
  {:else}
    <p class="muted">
      A small file can set the goal, the app, minimum versions, setups, and which devices should be
      here.
    </p>
    <Disclosure title="An example" quiet>
      <CodeBlock text={EXAMPLE} what="the example" />
    </Disclosure>
  {/if}
</Card>
