// A claim with its receipts, and the owner's acts on it.

import { button, form, h, link, put, refresh, tell } from "./dom.js";
import { forgetButton } from "./forget.js";
import { conversation } from "./messages.js";
import { badge, day, field, marks, stored } from "./parts.js";
import { post } from "./server.js";

const RECEIPTS = { measured: "example of a habit", record: "from a record", owner: "your own say" };
const unsaved = new Map(); // what is being typed, by key. It outlives the view, which every act draws anew.

export const isBeingEdited = (key) => unsaved.has(key);

export const receipt = (evidence, leave) =>
  h(".receipt", h("blockquote", stored(evidence.quote)),
    h(".row.muted.small", day(evidence.time), RECEIPTS[evidence.kind] && badge(RECEIPTS[evidence.kind])),
    conversation(evidence.message_id, leave));

export const claimTitle = (claim) => [
  h(".row", h("h3", link("observation", { id: claim.id }, stored(claim.value))),
    claim.basis === "inferred" && claim.origin === "agent" && badge("inferred"),
    claim.share === "sensitive" && badge("sensitive", "private"),
    marks({ ...claim, tentative: false })),
  claim.context && h("p.muted.small", "When: ", stored(claim.context)),
];

export const claimWithReceipts = (claim, ...footer) =>
  h(`article.claim.entry.${claim.dimension}`, claimTitle(claim), claim.receipts.map((each) => receipt(each, refresh)), footer);

// A row of buttons, one of which swaps the row for a text box. `buttons` is given the function that does so.
export function editable({ key, label, text = "", save }, buttons) {
  const bar = h(".row.actions");

  function close() {
    unsaved.delete(key);
    put(bar, buttons(() => open().focus()));
  }

  function open() {
    if (!unsaved.has(key)) unsaved.set(key, text);
    const box = h("textarea", { name: "text", rows: 3, required: true, dir: "auto", oninput: () => unsaved.set(key, box.value) }, unsaved.get(key));
    async function submit() {
      await save(box.value);
      close();
      refresh();
    }
    function cancel() {
      close();
      bar.firstChild.focus();
    }
    put(bar, form(submit, field(label, box), h(".row", h("button.primary", "Save"), button("Cancel", cancel))));
    return box;
  }

  (unsaved.has(key) ? open : close)();
  return bar;
}

export async function reject(id, { saying = "Rejected.", unseen = false } = {}) {
  await post("review", { id, action: "reject" });
  async function undo() {
    await (unseen ? post("back-to-inbox", { id }) : post("review", { id, action: "restore" }));
    refresh();
  }
  tell(saying, { undo });
}

// `leave` is called once the claim is gone.
export function actions(claim, leave = refresh, { unseen = false } = {}) {
  const review = async (action, text = "") => tell((await post("review", { id: claim.id, action, text })).result);
  const act = (action) => () => review(action).then(refresh);
  return editable({ key: claim.id, label: "In your own words", text: claim.value, save: (text) => review("edit", text) }, (edit) => [
    claim.status !== "superseded" && [button("Confirm", act("confirm"), "affirm"), button("Edit", edit)],
    button("Reject", () => reject(claim.id, { unseen }).then(() => leave())),
    claim.private ? button("Make visible", act("public")) : button("Make private", act("private")),
    unseen && button("Seen", act("seen")),
    forgetButton("observation", claim.id, leave),
  ]);
}
