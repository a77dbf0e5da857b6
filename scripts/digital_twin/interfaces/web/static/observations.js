import { back, button, form, h, link, put, refresh, tell } from "./dom.js";
import { forgetButton } from "./forget.js";
import { conversation } from "./messages.js";
import {
  badge, counted, empty, field, heading, marks, meter, observationCard, pager, percent, privacy, stored, title, when,
} from "./parts.js";
import { get, post } from "./server.js";

const NOTHING = {
  current: "Run `twin start` and talk, or bring in your writing with `twin import PATH`.",
  contradicted: "Nothing here contradicts anything else.",
  private: "Open an observation and choose Make private to keep it from every agent.",
  history: "When you change your mind, what you thought before is kept here.",
  rejected: "What you reject is kept here, so that you can take it back.",
};
const RELATIONS = {
  contradicts: "Contradicts",
  contextualizes: "Differs by context",
  supersedes: "What it replaced",
  superseded_by: "What replaced it",
};
const RECEIPTS = { quote: "quoted", measured: "example of a habit", record: "from a record", owner: "your own say" };

export async function observations({ part = "", view = "current", offset = 0 }) {
  const found = await get("observations", { part, view, offset });
  const dimension = Object.keys(found.dimensions).find((name) => name === part || found.dimensions[name].includes(part));
  const chip = (label, query, chosen, look = "plain") =>
    h(`span.${look}`, link("observations", { part, view, ...query }, { "aria-current": chosen && "true" }, label));
  return [
    heading("Observations", "What the twin believes about you. Each one rests on your own words."),
    h(".chips", chip("All", { part: "" }, !part),
      Object.keys(found.dimensions).map((name) => chip(title(name), { part: name }, name === dimension, name))),
    dimension && h(`.chips.small.${dimension}`,
      found.dimensions[dimension].map((name) => chip(title(name), { part: name }, name === part))),
    h(".tabs", Object.keys(NOTHING).map((name) => chip(title(name), { view: name }, name === view))),
    found.items.length ? h(".grid", found.items.map(card)) : empty("Nothing here yet", NOTHING[view]),
    pager("observations", { part, view }, found),
  ];
}

const card = (each) => (each.status === "rejected" ? rejectedCard(each) : observationCard(each));

function rejectedCard(observation) {
  async function restore() {
    tell((await post("review", { id: observation.id, action: "restore" })).result);
    refresh();
  }
  return h(`article.card.claim.${observation.dimension}`,
    h(".row", h("span.facet", title(observation.facet)), privacy(observation), badge("rejected", "bad")),
    h("h3", stored(observation.value)),
    h(".row.actions", button("Restore", restore), forgetButton("observation", observation.id, refresh)));
}

export async function observation({ id }) {
  const found = await get("observation", { id });
  const leave = () => back("observations");
  return h(`.${found.dimension}`,
    h(".heading",
      h(".row", link("observations", { part: found.dimension }, title(found.dimension)), "›",
        link("observations", { part: found.facet }, title(found.facet)), marks(found)),
      h("h1.value", stored(found.value)),
      h("p.muted", `Observation ${found.id} · `, stored(found.trait), found.scope && [" · Scope: ", stored(found.scope)], found.context && [" · Context: ", stored(found.context)]),
      actions(found, leave)),
    h(".columns",
      h("section.card", h("h2", "In your words"), found.evidence.map((each) => receipt(each, leave)),
        found.evidence_count > found.evidence.length && h("p.muted", `The newest of ${found.evidence_count} messages.`)),
      factors(found)),
    found.earlier_wordings.length > 0 && h("section.card", h("h2", "Before you edited it"),
      found.earlier_wordings.map(({ value, until }) =>
        h("p", stored(value), until && h("span.muted.small", ` · until ${when(until)}`)))),
    found.links.map((other) =>
      h("section.pair",
        h("", h("h2", "This one"), observationCard(found)),
        h("", h("h2", RELATIONS[other.kind]), observationCard(other)))));
}

// The owner's acts on an observation. `leave` is called once it is gone.
export function actions(observation, leave = refresh, { unseen = false } = {}) {
  const bar = h(".row.actions");
  const isCurrent = observation.status !== "superseded";

  async function act(action, text = "") {
    const { result } = await post("review", { id: observation.id, action, text });
    tell(action === "reject" ? "Rejected. You can take that back under Observations › Rejected." : result);
    (action === "reject" ? leave : refresh)();
  }

  function offer() {
    put(bar,
      isCurrent && [button("Confirm", () => act("confirm"), "primary"), button("Edit", edit)],
      button("Reject", () => act("reject")),
      observation.private ? button("Make visible", () => act("public")) : button("Make private", () => act("private")),
      unseen && button("Seen", () => act("seen")),
      forgetButton("observation", observation.id, leave));
  }

  function cancel() {
    offer();
    bar.children[1].focus();
  }

  function edit() {
    const box = h("textarea", { name: "text", rows: 3, required: true, dir: "auto" }, observation.value);
    put(bar, form(({ text }) => act("edit", text),
      field("In your own words", box), h(".row", h("button.primary", "Save"), button("Cancel", cancel))));
    box.focus();
  }

  offer();
  return bar;
}

const receipt = (evidence, leave) =>
  h(".receipt", h("blockquote", stored(evidence.quote)),
    h(".row.muted.small", when(evidence.date), badge(RECEIPTS[evidence.kind] ?? evidence.kind)),
    conversation(evidence.message_id, leave));

function factors(found) {
  const isVouched = found.vouched_on || found.evidence.some((each) => each.kind === "owner");
  const contradictions = found.links.filter((each) => each.kind === "contradicts").length;
  const rows = [
    ["Evidence", found.factors.sigmoid, counted(found.evidence_count, "message") + (isVouched ? ", and you vouch for it" : "")],
    ["Recency", found.factors.recency, `last heard ${when(found.last_seen)}`],
    ["Consistency", found.factors.consistency, counted(contradictions, "unexplained contradiction")],
    ["Depth", found.factors.depth, found.specificity],
  ];
  return h("section.card", h(".row.apart", h("h2", "Confidence"), h("strong.big", percent(found.confidence))),
    rows.map(([name, value, reason]) =>
      h(".factor", h(".row.apart", h("span", name), h("strong", value.toFixed(2))), meter(value), h("span.muted.small", reason))),
    h("p.muted.small", "Confidence is these four, multiplied."));
}
