// The portrait, whose lines open to their receipts, and the subjects.

import { claimWithReceipts, editable, reject } from "./claims.js";
import { attempt, button, h, link, prose, put, refresh, tell } from "./dom.js";
import { badge, capitalised, stored } from "./parts.js";
import { post } from "./server.js";

const SUBJECTS_AT_FIRST = 16;
const opened = new Set();

export const STUDY = "For a portrait, have your agent read what you wrote by typing `#study all` there. This starts your agent: `twin start`";

export async function portraitCard({ lines, struck }) {
  const isWritten = lines.some((each) => each.id);
  return h("section.card.likeness",
    h(".row.apart", h("h2", "Your portrait"), lines.length && h("span.muted.small", "Open a line to see what it rests on")),
    lines.length ? h(".lines", await Promise.all(lines.map(line))) : h("p.muted", "There is no portrait yet. ", prose(STUDY)),
    lines.length && !isWritten &&
      h("p.muted.small", "These lines only string together what is known. Your agent writes a proper portrait when it interviews you or studies your writing."),
    struck.length && h("details", h("summary", `Lines that you struck or replaced (${struck.length})`), struck.map(struckLine)));
}

async function line(each) {
  const key = each.id ?? each.cites.join();
  const grounds = h(".grounds");
  async function load() {
    if (grounds.childElementCount) return;
    const { claims } = await post("claims", { ids: each.cites });
    put(grounds, claims.map((claim) => claimWithReceipts(claim)), each.id && lineActions(each));
  }
  function toggled(event) {
    opened[event.target.open ? "add" : "delete"](key);
    return event.target.open && load();
  }
  if (opened.has(key)) await load();
  return h("details.line", { open: opened.has(key), ontoggle: attempt(toggled) },
    h("summary", h("span", stored(each.text), " ", each.share === "sensitive" && badge("sensitive", "private"), each.by_owner && badge("yours", "good"))),
    grounds);
}

function lineActions({ id, text }) {
  const save = async (wording) => tell((await post("review", { id, action: "edit", text: wording })).result);
  const strike = () => reject(id, { saying: "Struck from your portrait. What it rested on stays." }).then(refresh);
  return editable({ key: id, label: "This line in your own words", text, save },
    (edit) => [button("Edit this line", edit), button("Strike it", strike)]);
}

function struckLine({ id, text }) {
  async function restore() {
    tell((await post("review", { id, action: "restore" })).result);
    refresh();
  }
  return h(".struck.small", h("s.muted", stored(text)), button("Restore", restore));
}

export function subjectsCard({ subjects }) {
  const chips = (some) => h(".chips", some.map(({ name, key, claims }) =>
    link("subject", { key }, stored(capitalised(name)), " ", h("span.count", String(claims)))));
  const rest = subjects.slice(SUBJECTS_AT_FIRST);
  return subjects.length && h("section.card.subjects", h("h2", "Subjects"), chips(subjects.slice(0, SUBJECTS_AT_FIRST)),
    rest.length && h("details", h("summary", `${rest.length} more`), chips(rest)));
}
