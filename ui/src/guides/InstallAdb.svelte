<script lang="ts">
  import type { HostSystem } from "../bindings";
  import { CodeBlock, Link } from "../components";
  import { LINKS } from "../lib/links";

  let { system }: { system: HostSystem } = $props();

  const profile = $derived(system === "macos" ? "~/.zprofile" : "~/.profile");
</script>

<ol>
  <li>
    Download <Link href={LINKS.platformTools}>Android SDK Platform Tools</Link>. You don’t need
    Android Studio.
  </li>
  {#if system === "windows"}
    <li>Unzip it so that you have <code>C:\platform-tools\adb.exe</code>.</li>
    <li>
      Add the folder to PATH, where Streamline looks for it. In the Start menu, open <strong>
        Edit environment variables for your account
      </strong>, choose <strong>Path › Edit › New</strong> and enter <code>C:\platform-tools</code>.
    </li>
  {:else}
    <li>Unzip it in your home folder, so that you have <code>~/platform-tools/adb</code>.</li>
    <li>
      <div class="stack tight">
        <p>
          Add the folder to PATH, where Streamline looks for it. Run this in a terminal; it counts
          from your next login.
        </p>
        <CodeBlock
          what="the command"
          text={`echo 'export PATH="$PATH:$HOME/platform-tools"' >> ${profile}`}
        />
      </div>
    </li>
  {/if}
  <li>To carry on straight away, press <strong>Choose adb</strong> and pick that file.</li>
</ol>
