<!-- @component What few people need: an activity that is no launcher, or another Android user. -->
<script lang="ts">
  import { api } from "../../api";
  import { Field } from "../../components";
  import { live } from "../../state/live.svelte";

  const { activity, user } = $derived(live.snapshot.preferences);

  function chooseUser(field: HTMLInputElement) {
    const value = field.value ? Number(field.value) : null;
    if (field.reportValidity()) void api.choose({ kind: "user", value });
  }
</script>

<div class="columns">
  <Field
    label="Activity"
    hint="Blank for the app’s launcher."
    value={activity ?? ""}
    onchange={({ currentTarget }) => api.choose({ kind: "activity", value: currentTarget.value })}
  />
  <Field
    label="Android user number"
    hint="Blank for the usual one. A work profile is often 10."
    inputmode="numeric"
    pattern={"\\d{1,5}"}
    value={String(user ?? "")}
    onchange={({ currentTarget }) => chooseUser(currentTarget)}
  />
</div>
