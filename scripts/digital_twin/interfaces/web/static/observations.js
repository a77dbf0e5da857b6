import { actions, receipt } from "./claims.js";
import { contradiction } from "./contradictions.js";
import { address, back, button, h, link, put, refresh, tell } from "./dom.js";
import { forgetButton } from "./forget.js";
import {
  badge, capitalised, counted, day, empty, heading, marks, meter, observationCard, pager, percent, privacy, stored, title, when,
} from "./parts.js";
import { get, post } from "./server.js";

const NOTHING = {
  current: "Answer a few questions or bring in your writing, under Teach.",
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
const DEPTHS = { vague: "said in passing", general: "said in general terms", specific: "said with detail", precise: "said precisely" };
const TYPING_MS = 200;
let words = ""; // The filter stays out of the address, which the browser would keep in its history.

export async function observations({ part = "", view = "current", offset = 0 }) {
  const found = await get("observations", { part, view, offset, words });
  const results = h("", listed(found, { part, view }));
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
    filter(results, { part, view }),
    results,
  ];
}

function filter(results, query) {
  let timer;
  async function apply() {
    const asked = words;
    const found = await get("observations", { ...query, words });
    if (asked !== words || !results.isConnected) return;
    history.replaceState(history.state, "", address("observations", query));
    put(results, listed(found, query));
  }
  function typed({ target }) {
    words = target.value;
    clearTimeout(timer);
    timer = setTimeout(() => apply().catch((error) => tell(error.message, { failed: true })), TYPING_MS);
  }
  return h("input.sieve", { type: "search", value: words, maxlength: 200, placeholder: "Filter by words", "aria-label": "Filter by words", oninput: typed });
}

function listed(found, query) {
  if (!found.items.length) return words ? empty("Nothing matches", "No observation here has all of those words.") : empty("Nothing here yet", NOTHING[query.view]);
  return [
    query.view === "contradicted" && h("p.muted.lead", "You can settle these in your ", link("inbox", {}, "inbox"), "."),
    h(".grid", found.items.map(card)),
    pager("observations", query, found),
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
      h("p.muted", found.origin === "owner" ? "A rule that you gave" : found.origin === "measured" ? "Counted in your writing"
        : ["Subject: ", link("subject", { key: found.page_key }, stored(capitalised(found.page)))],
      found.scope && [" · Scope: ", stored(found.scope)], found.context && [" · Context: ", stored(found.context)]),
      actions(found, leave)),
    h(".columns",
      h("section.card", h("h2", "In your words"), found.evidence.map((each) => receipt(each, leave)),
        found.evidence_count > found.evidence.length && h("p.muted", `The newest of ${found.evidence_count} messages.`)),
      factors(found)),
    found.earlier_wordings.length > 0 && h("section.card", h("h2", "Before you edited it"),
      found.earlier_wordings.map(({ value, until }) =>
        h("p", stored(value), until && h("span.muted.small", ` · until ${when(until)}`)))),
    found.links.map((other) => other.kind === "contradicts"
      ? [h("h2.section", RELATIONS.contradicts), contradiction([found, other])]
      : h("section.pair",
        h("", h("h2", "This one"), observationCard(found)),
        h("", h("h2", RELATIONS[other.kind]), observationCard(other)))));
}

function factors(found) {
  const isVouched = found.vouched_on || found.evidence.some((each) => each.kind === "owner");
  const contradictions = found.links.filter((each) => each.kind === "contradicts").length;
  const rows = [
    ["Evidence", found.factors.sigmoid, counted(found.evidence_count, "message") + (isVouched ? ", and you vouch for it" : "")],
    ["Recency", found.factors.recency, `last heard ${day(found.heard_at)}`],
    ["Consistency", found.factors.consistency, counted(contradictions, "unexplained contradiction")],
    ["Depth", found.factors.depth, DEPTHS[found.specificity]],
  ];
  return h("section.card", h(".row.apart", h("h2", "Confidence"), h("strong.big", percent(found.confidence))),
    rows.map(([name, value, reason]) =>
      h(".factor", h(".row.apart", h("span", name), h("strong", value.toFixed(2))), meter(value), h("span.muted.small", reason))),
    h("p.muted.small", "Confidence is these four, multiplied."));
}
