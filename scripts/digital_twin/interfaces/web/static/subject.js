// All that is known on one subject or person.

import { actions, claimWithReceipts } from "./claims.js";
import { h, link } from "./dom.js";
import { capitalised, counted, stored } from "./parts.js";
import { subjectsCard } from "./portrait.js";
import { get } from "./server.js";
import { openItems } from "./today.js";

export async function subject({ key = "" }) {
  const [page, portrait] = await Promise.all([get("subject", { key }), get("portrait")]);
  const entry = (claim) => claimWithReceipts(claim,
    page.before[claim.id]?.map((earlier) => h("p.muted.small", "Before: ", link("observation", { id: earlier.id }, stored(earlier.value)))),
    actions(claim));
  const open = openItems(page.open);
  return [
    h(".heading", h(".row", link("overview", {}, "Overview"), "›"), h("h1", stored(capitalised(page.subject))),
      h("p.muted", `${counted(page.claims.length, "observation")}, the newest first.`)),
    h(".columns",
      h(".stack",
        page.claims.length && h("section.card", page.claims.map(entry)),
        page.mentions.length && h("section.card", h("h2", "Named under other subjects"), page.mentions.map(entry))),
      h(".stack",
        page.correspondent && correspondence(page.correspondent),
        open.length && h("section.card", h("h2", "Open between you"), open),
        subjectsCard(portrait))),
  ];
}

const correspondence = ({ sent, received, topics, threads }) =>
  h("section.card", h("h2", "Your correspondence"),
    h("p", `You sent ${counted(sent, "message")} and received ${received.toLocaleString("en")}.`),
    topics.length && h("p.muted", "Lately about: ", stored(topics.join(", "))),
    threads.length && h("ul.habits", threads.map((each) => h("li", stored(each)))));
