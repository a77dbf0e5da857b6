import { actions, claimTitle, isBeingEdited } from "./claims.js";
import { contradiction } from "./contradictions.js";
import { button, h, link, put, refresh, tell } from "./dom.js";
import { ruleTerms } from "./offered_rule.js";
import { badge, capitalised, counted, day, empty, heading, stored } from "./parts.js";
import { get, post } from "./server.js";

const HABITS = "Habits counted in your writing";

export async function inbox() {
  const [{ approvals, observations, total }, { pairs }] = await Promise.all([get("inbox"), get("contradictions")]);
  return [
    heading("Inbox", "The agent proposes, and you decide."),
    !(approvals.length || total || pairs.length) &&
      empty("All caught up", "What the twin learns next, and whatever needs your approval, arrives here."),
    approvals.length && [h("h2.section", "Awaiting your approval"), h(".stack.reading", approvals.map(approval))],
    pairs.length && [h("h2.section", "These contradict each other"), h(".stack.reading", pairs.map(contradiction))],
    total && newlyLearned(observations, total),
    duplicates(),
  ];
}

function newlyLearned(claims, total) {
  const groups = [...Map.groupBy(claims, (each) => (each.origin === "measured" ? HABITS : each.page))];
  groups.sort(([one, ones], [other, others]) => (one === HABITS) - (other === HABITS) || others.length - ones.length);
  return h(".stack.reading",
    h(".row.apart",
      h("h2.section", "Newly learned", badge(total > claims.length ? `${claims.length} of ${total}` : `${total}`)),
      h(".row", button("Mark all as seen", accept(claims, false)), button("Confirm all", accept(claims, true), "primary"))),
    h("p.muted.small", "These are in use already. Confirming says that they are true, and Seen only takes them off this list."),
    groups.map(([name, members]) => group(name, members)));
}

// Only what is on the screen is sent, so that nothing which arrived meanwhile is confirmed unread.
const accept = (claims, confirm) => async () => {
  const isDisputed = (claim) => confirm && claim.links.some((each) => each.kind === "contradicts");
  const ids = claims.filter((each) => !isBeingEdited(each.id) && !isDisputed(each)).map((each) => each.id);
  const { count } = await post("review-all", { ids, confirm });
  tell(`${counted(count, "observation")} ${confirm ? "accepted" : "marked as seen"}.` +
    (ids.length < claims.length ? " What is contradicted or being edited stays." : ""));
  refresh();
};

const group = (name, claims) =>
  h("section.card",
    h(".row.apart", h("h2", stored(capitalised(name))),
      claims.length > 1 && (name === HABITS
        ? button(`Mark these ${claims.length} as seen`, accept(claims, false), "affirm")
        : button(`Confirm these ${claims.length}`, accept(claims, true), "affirm"))),
    claims.map((claim) => h(`article.claim.entry.${claim.dimension}`, claimTitle(claim),
      claim.quotes[0] && claim.quotes[0] !== claim.value &&
        h("blockquote.short", stored(claim.quotes[0]), h("span.small", ` · ${day(claim.heard_at)}`)),
      actions(claim, refresh, { unseen: true }))));

// Finding them takes seconds in a large twin, so it waits to be asked.
function duplicates() {
  const section = h("section.alike", h("p.centre", button("Find observations that look alike", async () => {
    const { pairs } = await get("duplicates");
    if (pairs.length) put(section, h("h2.section", "These look alike"), h(".grid.wide", pairs.map(duplicate)));
    else tell("No two observations look alike.");
  }, "quiet")));
  return section;
}

function approval({ id, heading: summary, text, ...terms }) {
  const decide = (approve) => async () => {
    tell((await post("decide", { id, approve })).result);
    refresh();
  };
  return h("article.card.approval", h("h3", stored(summary)), h("pre", text), ruleTerms(terms),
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
