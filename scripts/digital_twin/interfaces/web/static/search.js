import { button, form, h, link, put } from "./dom.js";
import { forget, forgetButton } from "./forget.js";
import { conversation } from "./messages.js";
import { badge, counted, empty, field, heading, marked, privacy, select, stored, when } from "./parts.js";
import { origin, sessionName, speakerName } from "./origins.js";
import { post } from "./server.js";

const BATCH = 40;
const KINDS = [
  ["", "Everything"], ["message", "Messages"], ["observation", "Observations"], ["document", "Documents"],
  ["event", "Calendar"], ["health", "Health"],
];

// The last search is kept here and not in the address, or the browser's history would keep what the twin forgets.
let asked;

export async function search() {
  const results = h(".stack",
    empty("Search everything it holds", "Try a topic, a name, or a question such as “what did I say about money last year”."));

  async function run(wanted) {
    const answer = await post("search", wanted);
    asked = wanted;
    put(results, listing(answer, run));
  }

  async function submit(given) {
    asked = null;
    put(results, h("p.muted", "Searching… The first search after a large import also builds the index."));
    await run({ ...given, count: BATCH }).finally(() => asked || put(results));
  }

  if (asked) await run(asked);
  const input = (name, type, more) => h("input", { name, type, autocomplete: "off", value: asked?.[name], ...more });
  return [
    heading("Search", "Messages, documents and observations, private ones included."),
    h("section.card.search", form(submit,
      h(".row.bottom", field("Words", input("query", "search", { "data-focus": !asked })), h("button.primary", "Search")),
      h(".row", field("Kind", select("kind", KINDS, asked?.kind)), field("Speaker", input("speaker", "text")),
        field("Since", input("since", "date")), field("Until", input("until", "date"))))),
    results,
  ];
}

function listing({ hits, more, most }, run) {
  const hasWords = Boolean(asked.query.trim());
  const tally = more ? `The ${hasWords ? "best" : "first"} ${counted(hits.length, "hit")}. There are more.` : counted(hits.length, "hit");
  const forgetting = hasWords && button("Forget this exact text everywhere", () => forget("text", asked.query), "danger");
  if (!hits.length) return [empty("Nothing found", "Try other words, or fewer filters."), h("p.centre", forgetting)];
  return [
    h(".row.apart", h("p.muted", { role: "status" }, tally), forgetting),
    hits.map((hit) => (hit.kind === "observation" ? observationHit(hit) : messageHit(hit))),
    more && h("p.centre.muted", hits.length < most
      ? button("Show more", () => run({ ...asked, count: asked.count + BATCH }))
      : "No more can be shown. Add a word or a filter."),
  ];
}

const observationHit = (hit) =>
  h("article.card.claim.hit", h(".row", badge("Observation"), privacy(hit)),
    h("h3", link("observation", { id: hit.id }, marked(hit.pieces))));

const messageHit = (hit) =>
  h("article.card.claim.hit",
    hit.conversation && h(".row.small",
      link("session", { name: hit.session, at: hit.id }, h("strong", stored(sessionName(hit.conversation)))),
      origin(hit.conversation), privacy(hit)),
    h("p", marked(hit.pieces)),
    h(".row.apart.small", h("span.muted", stored(speakerName(hit)), " · ", when(hit.time)), forgetButton("message", hit.id)),
    conversation(hit.id));
