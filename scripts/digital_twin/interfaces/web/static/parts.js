// Wording and small pieces that several views share.

import { form, go, h, link, prose } from "./dom.js";

const TITLES = {
  communication_style: "Communication",
  vocabulary_language: "Vocabulary",
  humor_wit: "Humor",
  values_opinions: "Values",
  knowledge_expertise: "Knowledge",
  emotional_relational: "Emotions",
  cognitive_decision_making: "Decisions",
};

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const title = (name) => TITLES[name] ?? capitalised(name.replaceAll("_", " "));
export const percent = (share) => `${Math.round(share * 100)}%`;
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const day = (time) => when(time, { withTime: false });

export function when(time, { withTime = true } = {}) {
  if (!time) return "undated";
  const isDay = time.length <= 10;
  const moment = new Date(isDay ? `${time}T00:00` : time);
  if (Number.isNaN(moment.getTime())) return time;
  return moment.toLocaleString(undefined, { dateStyle: "medium", timeStyle: isDay || !withTime ? undefined : "short" });
}

// Stored text is isolated, so that its direction cannot reorder what stands beside it.
export const stored = (text) => h("bdi.stored", text);
// `pieces` are plain text and a match by turns.
export const marked = (pieces) => stored(pieces.map((piece, place) => (place % 2 ? h("mark", piece) : piece)));
export const badge = (text, look = "plain") => h(`span.badge.${look}`, text);
export const privacy = (item) => item.private && badge("private", "private");
export const heading = (name, lead) => h(".heading", h("h1", name), lead && h("p.muted", prose(lead)));
export const empty = (name, advice, ...way) => h(".empty", h("h2", name), h("p", prose(advice)), way);
export const field = (label, control) => h("label.field", h("span", label), control);
export const meter = (share) => h("span.meter", { "aria-hidden": "true" }, h("span", { style: { width: percent(share) } }));

export const select = (name, options, chosen) =>
  h("select", { name }, options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)));

export const table = (columns, rows) =>
  h(".card.scroll", { tabindex: 0 }, h("table",
    h("thead", h("tr", columns.map((name) => h("th", { scope: "col" }, name)))),
    h("tbody", rows.map((cells) => h("tr", cells.map((cell) => h("td", cell)))))));

export function pager(view, query, { offset, page, total }, [first, last] = ["First", "Last"]) {
  if (total <= page && !offset) return null;
  const pages = Math.ceil(total / page);
  const step = (label, to, isOffered) => (isOffered ? link(view, { ...query, offset: String(to) }, label) : h("span.muted", label));
  const number = h("input", { name: "number", type: "number", min: 1, max: pages, required: true, value: Math.floor(offset / page) + 1 });
  return h("nav.pager", { "aria-label": "Pages" },
    pages > 2 && step(first, 0, offset > 0),
    step("← Previous", Math.max(0, offset - page), offset > 0),
    form((given) => go(view, { ...query, offset: String((given.number - 1) * page) }),
      h("label.muted", "Page ", number, ` of ${pages.toLocaleString("en")}`)),
    step("Next →", offset + page, offset + page < total),
    pages > 2 && step(last, (pages - 1) * page, offset + page < total));
}

export const marks = (observation) => [
  privacy(observation),
  observation.status === "superseded" && badge("history"),
  observation.origin === "owner" && badge("you said so", "good"),
  observation.origin === "reviewed" && badge("confirmed", "good"),
  observation.origin === "measured" && badge("counted"),
  observation.tentative && badge("tentative"),
  observation.links.some((each) => each.kind === "contradicts") && badge("contradicted", "bad"),
];

export const observationCard = (observation, ...footer) =>
  h(`article.card.claim.${observation.dimension}`,
    h(".row", h("span.facet", title(observation.facet)), marks(observation)),
    h("h3", link("observation", { id: observation.id }, stored(observation.value))),
    observation.scope && h("p.muted", "Scope: ", stored(observation.scope)),
    observation.context && h("p.muted", "Context: ", stored(observation.context)),
    observation.quotes.length > 0 && observation.quotes[0] !== observation.value && h("blockquote.short", stored(observation.quotes[0])),
    h(".row.muted.small.foot", meter(observation.confidence),
      `${percent(observation.confidence)} · ${counted(observation.evidence_count, "message")} · ${day(observation.heard_at ?? observation.last_seen)}`),
    footer);
