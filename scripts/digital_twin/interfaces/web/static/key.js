// The key arrives in the address's fragment, which browsers never send, and is kept for this tab only.
// A new tab borrows it from an open one, over a channel that only this host and port can join. A cookie would go to
// every port of this computer, and local storage would outlast the tabs.

import { refresh } from "./dom.js";

const PATIENCE_MS = 1000;
const channel = new BroadcastChannel("key");
const held = () => sessionStorage.getItem("token");
const isSentByAnotherSite = document.referrer && new URL(document.referrer).origin !== location.origin;
let borrowing, onArrival;

export function takeKey() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) {
    sessionStorage.setItem("token", token);
    history.replaceState(null, "", "#/overview");
  }
}

export const dropKey = () => sessionStorage.removeItem("token");

export async function key() {
  if (!held() && !isSentByAnotherSite) {
    borrowing ??= borrow();
    await borrowing;
    borrowing = null;
  }
  return held();
}

async function borrow() {
  await new Promise((resolve) => {
    onArrival = resolve;
    setTimeout(resolve, PATIENCE_MS);
    channel.postMessage({ wanted: true });
  });
  onArrival = refresh; // A tab in the background may answer late.
}

// A tab left from an earlier run offers a key that opens nothing, so the server is asked first.
async function opens(offered) {
  const response = await fetch("/page/key", { headers: { Authorization: `Bearer ${offered}` } }).catch(() => null);
  return response?.ok;
}

channel.onmessage = async ({ data: { wanted, offered } }) => {
  if (wanted && held()) channel.postMessage({ offered: held() });
  if (offered && onArrival && !held() && (await opens(offered)) && !held()) {
    sessionStorage.setItem("token", offered);
    onArrival();
  }
};
