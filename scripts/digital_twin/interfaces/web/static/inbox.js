import { button, h, link, put, refresh, tell } from "./dom.js";
import { actions } from "./observations.js";
import { badge, empty, heading, observationCard, stored } from "./parts.js";
import { get, post } from "./server.js";

export async function inbox() {
  const { approvals, observations, total } = await get("inbox");
  return [
    heading("Inbox", "The agent proposes, and you decide."),
    !(approvals.length || total) &&
      empty("All caught up", "What the twin learns next, and whatever needs your approval, arrives here. Talk to it with `twin start`."),
    approvals.length && [h("h2.section", "Awaiting your approval"), h(".stack", approvals.map(approval))],
    total && [
      h("h2.section", "Newly learned", badge(total > observations.length ? `${observations.length} of ${total}` : `${total}`)),
      h(".grid.wide", observations.map((each) => observationCard(each, actions(each, refresh, { unseen: true })))),
    ],
    duplicates(),
  ];
}

// Finding them takes seconds in a large twin, so it waits to be asked.
function duplicates() {
  const section = h("section.alike", h("p.centre", button("Find observations that look alike", async () => {
    const { pairs } = await get("duplicates");
    if (pairs.length) put(section, h("h2.section", "These look alike"), h(".grid.wide", pairs.map(duplicate)));
    else tell("No two observations look alike.");
  }, "quiet")));
  return section;
}

function approval({ id, heading: summary, text }) {
  const decide = (approve) => async () => {
    tell((await post("decide", { id, approve })).result);
    refresh();
  };
  return h("article.card.approval", h("h3", stored(summary)), h("pre", text),
    h(".row", button("Approve exactly this", decide(true), "primary"), button("Reject", decide(false))));
}

function duplicate({ ids, values }) {
  const keep = (place) => async () => {
    await post("merge", { keep: ids[place], absorb: ids[1 - place] });
    tell("Merged. It has the quotes of both.");
    refresh();
  };
  return h("article.card.stack", ids.map((id, place) =>
    h(".row.apart", link("observation", { id }, stored(values[place])), button("Merge into this", keep(place)))));
}
