import { back, h, link } from "./dom.js";
import { forgetButton } from "./forget.js";
import { bubble } from "./messages.js";
import { badge, counted, empty, heading, pager, privacy, stored, when } from "./parts.js";
import { get } from "./server.js";

export async function sessions({ offset = 0 }) {
  const found = await get("sessions", { offset });
  return [
    heading("Sessions", "Your conversations, live and imported, newest first."),
    found.items.length
      ? h(".grid", found.items.map((each) =>
        h("article.card.claim", h("h3", link("session", { name: each.name }, stored(each.title || each.name))), about(each))))
      : empty("No conversations yet", "Start one with `twin start`, or bring in old ones with `twin import PATH`."),
    pager("sessions", {}, found),
  ];
}

export async function session({ name, offset = 0 }) {
  const found = await get("session", { name, offset });
  return [
    h(".heading", h(".row.apart", h("h1.value", stored(found.session.title || found.session.name)),
      forgetButton("session", name, () => back("sessions"))), about(found.session)),
    h(".thread.card", found.items.length ? found.items.map((each) => bubble(each)) : h("p.muted", "No message is stored.")),
    pager("session", { name }, found),
  ];
}

const about = (session) => [
  h(".row.muted.small", `${when(session.started_at)} · ${counted(session.messages, "message")}`,
    badge(session.kind === "live" ? session.mode ?? "live" : session.kind), session.status === "open" && badge("open", "good")),
  session.summary && h("p.small", stored(session.summary), " ", privacy(session)),
  session.learned && h("p.small.muted", stored(session.learned)),
  session.tags.length && h(".row", session.tags.map((tag) => badge(stored(tag)))),
];
