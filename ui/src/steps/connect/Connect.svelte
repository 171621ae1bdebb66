<script lang="ts">
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import Wifi from "@lucide/svelte/icons/wifi";
  import * as api from "../../api";
  import { Button, Card, Disclosure } from "../../components";
  import EnableDebugging from "../../guides/EnableDebugging.svelte";
  import InstallAdb from "../../guides/InstallAdb.svelte";
  import NothingAppears from "../../guides/NothingAppears.svelte";
  import CheckCard from "../../parts/CheckCard.svelte";
  import DemoOffer from "../../parts/DemoOffer.svelte";
  import FixButton from "../../parts/FixButton.svelte";
  import { live } from "../../state/live.svelte";
  import { navigation } from "../../state/navigation.svelte";
  import HandsetList from "./HandsetList.svelte";
  import WirelessDialog from "./WirelessDialog.svelte";

  const { server, system, handsets, chosen } = $derived(live.snapshot);
  const row = $derived(handsets.find(({ id }) => id === chosen?.id));
  let isPairing = $state(false);
</script>

{#snippet installAdb()}<InstallAdb {system} />{/snippet}
{#snippet enableDebugging()}<EnableDebugging />{/snippet}
{#snippet wireless()}
  {#if !live.snapshot.replay}<Button icon={Wifi} onclick={() => (isPairing = true)}>
      Connect over Wi-Fi…
    </Button>{/if}
{/snippet}

{#if server.state === "up"}
  {#if handsets.length}
    <Card title="Handsets" aside={wireless}><HandsetList /></Card>
  {/if}

  <CheckCard id="connection" guide={!handsets.length && !chosen && enableDebugging}>
    {#if !handsets.length}
      <Disclosure title="Plugged in, and nothing appears?"><NothingAppears {system} /></Disclosure>
      <div class="row">{@render wireless()}<DemoOffer /></div>
    {:else if live.isDemo && row?.state === "unauthorized"}
      <div class="row">
        <Button variant="primary" onclick={() => api.acceptDemoPrompt(row.serial)}>
          Tap “Allow” on the demo handset
        </Button>
      </div>
    {/if}
  </CheckCard>

  {#if live.handset}
    {const handset = $derived(live.handset)}
    <CheckCard id="android" />
    <CheckCard id="permissions">
      {#if live.check("permissions")?.status !== "pass"}
        <FixButton {handset} fix={live.fix("test_settings")} variant="secondary">
          Test it, and undo at once
        </FixButton>
      {/if}
    </CheckCard>
    <CheckCard id="requirements" />
  {/if}
{/if}

<CheckCard id="adb" guide={server.state === "no_adb" && installAdb}>
  {#if live.check("adb")?.remedy}
    <div class="row">
      {#if !server.is_local && server.state !== "up"}
        <Button onclick={() => navigation.go("settings")}>Change the server</Button>
      {:else}
        {#if server.state === "down"}
          <Button variant="primary" onclick={api.startServer}>Start the server</Button>
        {/if}
        <Button icon={FolderOpen} onclick={api.chooseAdb}>Choose adb…</Button>
      {/if}
      {#if server.state !== "up"}<DemoOffer />{/if}
    </div>
  {/if}
</CheckCard>

{#if isPairing}<WirelessDialog onclose={() => (isPairing = false)} />{/if}
