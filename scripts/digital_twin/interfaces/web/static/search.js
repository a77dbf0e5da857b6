import { button, form, h, link, put } from "./dom.js";
import { forget } from "./forget.js";
import { bubble, conversation } from "./messages.js";
import { badge, empty, field, heading, privacy, select, stored } from "./parts.js";
import { post } from "./server.js";

const KINDS = [
  ["", "Everything"], ["message", "Messages"], ["observation", "Observations"], ["document", "Documents"],
  ["event", "Calendar"], ["health", "Health"],
];

// What is searched for stays out of the address, or the browser's history would keep what the twin forgets.
export async function search() {
  const results = h(".stack", { "aria-live": "polite" },
    empty("Search everything it holds", "Try a topic, a name, or a question such as “what did I say about money last year”."));

  async function run(asked) {
    put(results, h("p.muted", "Searching… The first search after a large import also builds the index."));
    const { hits } = await post("search", asked).finally(() => put(results));
    const again = () => run(asked);
    put(results,
      hits.length ? hits.map((hit) => found(hit, again)) : empty("Nothing found", "Try other words, or fewer filters."),
      asked.query.trim() &&
        h("p.centre", button("Forget this exact text everywhere", () => forget("text", asked.query, again), "danger")));
  }

  const input = (name, type, more) => h("input", { name, type, autocomplete: "off", ...more });
  return [
    heading("Search", "Messages, documents and observations, private ones included."),
    h("section.card.search", form(run,
      h(".row.bottom", field("Words", input("query", "search", { "data-focus": true })), h("button.primary", "Search")),
      h(".row", field("Kind", select("kind", KINDS)), field("Speaker", input("speaker", "text")),
        field("Since", input("since", "date")), field("Until", input("until", "date"))))),
    results,
  ];
}

function found(hit, again) {
  if (hit.kind !== "observation") return h(".card.hit", bubble(hit, { afterForgetting: again }), conversation(hit.id, again));
  return h("article.card.claim", h(".row", badge("observation"), privacy(hit)),
    h("h3", link("observation", { id: hit.id }, stored(hit.text))));
}
