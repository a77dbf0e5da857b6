// Forgetting always shows first what will go.

import { button, h, refresh, tell } from "./dom.js";
import { counted, stored } from "./parts.js";
import { post } from "./server.js";

export const forgetButton = (kind, value, afterwards) => button("Forget", () => forget(kind, value, afterwards), "danger");

export async function forget(kind, value, afterwards = refresh) {
  const chosen = { kind, value: String(value) };
  const preview = await post("forget-preview", chosen);
  const going = Object.entries(preview.erases).filter(([, count]) => count);
  const failure = h("p.failed", { role: "alert" });

  async function erase() {
    try {
      const { warning } = await post("forget", chosen);
      dialog.close();
      tell(warning ?? "Forgotten.", { failed: Boolean(warning) });
      afterwards();
    } catch (error) {
      failure.textContent = error.message;
    }
  }

  const keep = button("Keep it", () => dialog.close());
  const dialog = h("dialog", { "aria-labelledby": "forgetting", onclose: () => dialog.remove() },
    h("h2", { id: "forgetting" }, `Forget this ${kind}?`),
    h("p", going.length
      ? `This erases ${going.map(([table, count]) => counted(count, table.slice(0, -1))).join(", ")}. It cannot be undone.`
      : "No message or observation holds it now. Forgetting it also keeps it from being stored later."),
    preview.samples.length && h("ul.samples", preview.samples.map((sample) => h("li", stored(sample)))),
    preview.kept_copies.length && h("p", "The copies kept for migration or repair go too: ", stored(preview.kept_copies.join(", "))),
    preview.stays.length && h("p", "These stay:"),
    preview.stays.length && h("ul.samples", preview.stays.map((line) => h("li", stored(line)))),
    preview.files.length && h("p", "These files stay, for you to edit or delete: ", stored(preview.files.join(", "))),
    h("p.muted.small", `It does not reach: ${preview.not_reached.join("; ")}.`),
    failure,
    h(".row.end", keep, button("Forget for good", erase, "grave")));
  document.body.append(dialog);
  dialog.showModal();
  keep.focus();
}
