// Forgetting always shows first what will go.

import { button, h, prose, put, refresh, tell } from "./dom.js";
import { speakerName } from "./origins.js";
import { counted, marked, stored, when } from "./parts.js";
import { post } from "./server.js";

const NOUNS = { candidates: "proposed observation", gaps: "interview question", trials: "calibration question" };
const noun = (table) => NOUNS[table] ?? table.slice(0, -1);

export const forgetButton = (kind, value, afterwards, name) => button("Forget", () => forget(kind, value, afterwards, name), "danger");

export async function forget(kind, value, afterwards = refresh, name = null) {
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
  // Only the middle scrolls, so that the warning and the buttons are always in sight.
  const dialog = h("dialog.forgetting", { "aria-labelledby": "forgetting", onclose: () => dialog.remove() },
    h("h2.clamped", { id: "forgetting" }, question(kind, value, name)),
    h("p.warning", going.length
      ? [`This erases ${going.map(([table, count]) => counted(count, noun(table))).join(", ")}. `, h("strong", "It cannot be undone.")]
      : "No message or observation holds it now. Forgetting it also keeps it from being stored later."),
    h(".stack.particulars", { tabindex: 0 },
      itemised("What goes", "going", preview, chosen),
      itemised("What stays", "staying", preview, chosen),
      preview.kept_copies.length && h("p", "The copies kept for migration or repair go too: ", stored(preview.kept_copies.join(", "))),
      preview.files.length && h("p", "These files stay, for you to edit or delete: ", stored(preview.files.join(", "))),
      h("p.muted.small", prose(`It does not reach: ${preview.not_reached.join("; ")}.`))),
    h("", failure, h(".row.end", keep, button("Forget for good", erase, "grave"))));
  document.body.append(dialog);
  dialog.showModal();
  keep.focus();
}

function question(kind, value, name) {
  if (kind === "text") return ["Forget “", stored(value), "” everywhere?"];
  return name ? [`Forget the ${kind} “`, stored(name), "”?"] : `Forget this ${kind}?`;
}

function itemised(name, side, preview, chosen) {
  const { groups, others } = preview[side];
  const isShort = groups.length === 1 || groups.reduce((sum, { total }) => sum + total, 0) <= 8;
  const batch = async (table, offset) =>
    (await post("forget-preview", { ...chosen, offset }))[side].groups.find((each) => each.table === table)?.items ?? [];
  return groups.length + others.length && h("section.stack", h("h3", name),
    groups.map((each) => group(each, isShort || (side === "going" && each === groups[0]), batch)),
    others.length && h("ul.samples", others.map((line) => h("li", stored(line.replace(/^gap:/, "interview question:"))))));
}

function group({ table, total, items }, open, batch) {
  const list = h("ul.samples");
  const rest = h("p.centre");

  function add(more) {
    list.append(...more.map(item));
    const left = total - list.childElementCount;
    put(rest, left > 0 && more.length &&
      button(`Show more (${left.toLocaleString("en")} left)`, async () => add(await batch(table, list.childElementCount))));
  }

  add(items);
  return h("details", { open }, h("summary", counted(total, noun(table))), list, rest);
}

const item = ({ speaker, time, pieces }) =>
  h("li", (speaker || time) && h(".muted", speaker && stored(speakerName({ speaker })), speaker && time && " · ", time && when(time)), marked(pieces));
