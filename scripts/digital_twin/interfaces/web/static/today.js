// What is open today: who waits for whom, promises, events and due tasks.

import { button, h, link, refresh, tell } from "./dom.js";
import { conversation } from "./messages.js";
import { counted, day, privacy, stored } from "./parts.js";
import { get, post } from "./server.js";

const SECTIONS = {
  waiting_on_you: "Waiting on you",
  promised: "You promised",
  waiting_for: "You are waiting for",
  events: "Events",
  due: "Due tasks",
};
const AT_FIRST = 3;
const unfolded = new Set();

export async function todayCard() {
  const card = h("section.card.today", h("h2", "Today"));
  try {
    const today = await get("today");
    const open = openItems(today);
    card.append(h(".stack", open.length ? open : h("p.muted", "Nothing is known to be open."),
      today.dismissed.length && folded("dismissed", `Dismissed (${today.dismissed.length})`, today.dismissed.map((each) => item(each, "dismissed"))),
      caution(today)));
  } catch (error) {
    card.append(h("p.failed", error.message));
  }
  return card;
}

export const openItems = (sections) =>
  Object.keys(SECTIONS).filter((name) => sections[name]?.length).map((name) => {
    const items = sections[name].map((each) => item(each, name));
    return h(".matters", h("h3", SECTIONS[name]), items.slice(0, AT_FIRST),
      items.length > AT_FIRST && folded(name, `${items.length - AT_FIRST} more`, items.slice(AT_FIRST)));
  });

const folded = (name, label, content) =>
  h("details", { open: unfolded.has(name), ontoggle: ({ target }) => unfolded[target.open ? "add" : "delete"](name) },
    h("summary", label), content);

function item(each, section) {
  async function setDismissed(dismissed) {
    await post("dismiss", { id: each.id, dismissed });
    if (dismissed) tell("Dismissed.", { undo: () => setDismissed(false) });
    refresh();
  }
  const facts = [
    section !== "events" && ago(each.age_days),
    each.due && `due ${day(each.due)}`,
    each.in_touch_since && `${section === "waiting_for" ? "they" : "you"} wrote again on ${day(each.in_touch_since)}`,
  ];
  return h("article.matter",
    h("",
      h("p.small", each.person && [h("strong", stored(each.person)), " "], h("span.muted", facts.filter(Boolean).join(" · ")), " ", privacy(each)),
      (each.promise ?? each.subject) && h("p", stored(each.promise ?? each.subject)),
      each.person || each.promise ? h("blockquote.short", stored(each.quote)) : h("p", stored(each.quote))),
    !each.private && (section === "dismissed"
      ? button("Bring back", () => setDismissed(false), "quiet")
      : button("Dismiss", () => setDismissed(true), "quiet")),
    each.message_id && conversation(each.message_id, refresh));
}

const ago = (days) => ["today", "yesterday"][days] ?? `${counted(days, "day")} ago`;

function caution({ sources, caution: said }) {
  const stale = sources.filter((each) => each.stale);
  if (!sources.length) return h("p.muted.small", "This comes from your mail, chats and calendar. ", link("teach", {}, "Add an export"));
  if (!stale.length) return said && h("p.muted.small", said);
  const until = stale.map((each) => each.until).filter(Boolean).sort()[0];
  return h("p.muted.small",
    `${stale.length < sources.length ? "Part of what" : "What"} you imported ${until ? `ends on ${day(until)}` : "is old"}, so later questions and answers are missing. `,
    link("teach", {}, "Add a newer export"));
}
