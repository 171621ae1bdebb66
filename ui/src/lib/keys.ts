type Keys = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "altKey">;

/** Whether Windows' webview would reload the page. AltGr, which types letters, is Ctrl with Alt. */
export function isReload({ key, code, ctrlKey, altKey }: Keys): boolean {
  // A layout with no Latin letters has its shortcuts where an English one does.
  const isR = /^[ -~]$/.test(key) ? key.toLowerCase() === "r" : code === "KeyR";
  return key === "F5" || key === "BrowserRefresh" || (ctrlKey && !altKey && isR);
}
