import { link } from "./dom.js";
import { badge, empty, heading, pager, stored, table, title, when } from "./parts.js";
import { get } from "./server.js";

const ACTORS = { agent: "your agent", twin: "the twin" };
const ACTS = {
  add: "Added", "add gate": "Required approval for", "added knowledge folder": "Added a knowledge folder", approve: "Approved",
  backup: "Backed up to", "bring back": "Brought back", "capture off": "Stopped recording in", "capture on": "Began recording in",
  confirm: "Confirmed", connect: "Connected", disconnect: "Disconnected", "disclosure off": "Turned disclosure off in",
  "disclosure on": "Turned disclosure on in", dismiss: "Dismissed", draft: "Proposed", edit: "Edited", export: "Exported",
  forget: "Forgot", "hold tool": "Required approval for", impersonate: "Allowed impersonation in", import: "Imported",
  "load questionnaire": "Loaded a questionnaire", "mark done": "Finished", "mark dropped": "Gave up", "mark open": "Opened again",
  "mark started": "Started", "mark withdrawn": "Withdrew", mend: "Read again", merge: "Merged", mine: "Marked as yours",
  "model call": "Called a model through", "not mine": "Marked as not yours", private: "Made private", public: "Made visible",
  "public off": "Marked as unpublished", "public on": "Marked as published", reject: "Rejected",
  "release tool": "Stopped requiring approval for", "remove gate": "Stopped requiring approval for",
  "removed knowledge folder": "Removed a knowledge folder", repair: "Repaired", "request approval": "Asked for approval of",
  restore: "Restored", reveal: "Revealed private items in", scope: "Changed where it holds", "seal predictions": "Sealed predictions for",
  seen: "Marked as seen", share: "Changed who is told", "use approval": "Used the approval of", "voice off": "Kept out of your voice",
  "voice on": "Used for your voice", "void approval": "Cancelled the approval of", "void draft": "Replaced the proposal of",
  withdraw: "Withdrew",
};

export async function audit({ offset = 0 }) {
  const found = await get("audit", { offset });
  const rows = found.items.map(({ at, actor, action, about }) => [
    when(at),
    actor === "owner" ? badge("you", "good") : badge(ACTORS[actor] ?? actor),
    ACTS[action] ?? title(action),
    about.map(({ name, view, query }, place) => [place && " into ", view ? link(view, query, stored(name)) : stored(name)]),
  ]);
  return [
    heading("Audit trail", "Who enabled, approved, edited, exported or erased what. It holds no message text."),
    rows.length
      ? table(["When", "Who", "Did", "What"], rows)
      : empty("Nothing has happened yet", "Confirm an observation or approve a draft, and it is noted here."),
    pager("audit", {}, found),
  ];
}
