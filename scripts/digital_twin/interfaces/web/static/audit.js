import { badge, empty, heading, pager, stored, table, when } from "./parts.js";
import { get } from "./server.js";

export async function audit({ offset = 0 }) {
  const found = await get("audit", { offset });
  const rows = found.items.map(({ at, actor, action, subject }) =>
    [when(at), actor === "owner" ? badge("you", "good") : badge(actor), stored(action), stored(subject)]);
  return [
    heading("Audit trail", "Who enabled, approved, edited, exported or erased what. It holds no message text."),
    rows.length
      ? table(["When", "Who", "Did", "What"], rows)
      : empty("Nothing has happened yet", "Confirm an observation or approve a draft, and it is noted here."),
    pager("audit", {}, found),
  ];
}
