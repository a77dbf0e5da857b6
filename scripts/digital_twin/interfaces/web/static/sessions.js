import { address, back, form, go, h, link, refresh } from "./dom.js";
import { forgetButton } from "./forget.js";
import { bubble } from "./messages.js";
import { badge, counted, empty, field, heading, pager, privacy, select, stored, when } from "./parts.js";
import { appName, isDocument, origin, sessionName } from "./origins.js";
import { get } from "./server.js";

const MODES = { interview: "Interview", study: "Study", calibrate: "Calibration", impersonate: "Impersonation", review: "Your corrections" };

let words = ""; // Like a search, they stay out of the address.

export async function sessions({ offset = 0, app = "", source = 0 }) {
  if (source) words = "";
  const found = await get("sessions", { offset, app, source, words });
  const lead = heading("Sessions", "Your conversations, live and imported. The last active comes first.");
  if (!found.apps.length) {
    return [lead, empty("No conversations yet", "What you say to your agent is listed here, and so are the chats and mail that you import.",
      link("teach", {}, "Bring in an export →"))];
  }

  function filter(given) {
    words = given.words;
    if (location.hash === address("sessions", { app: given.app })) refresh();
    else go("sessions", { app: given.app });
  }

  const apps = select("app", [["", "Every app"], ...found.apps.map((each) => [each, appName(each)])], app);
  apps.addEventListener("change", () => apps.form.requestSubmit());
  return [
    lead,
    h("section.card.search", form(filter, h(".row.bottom",
      field("Title, person or tag", h("input", { name: "words", type: "search", autocomplete: "off", value: words, "data-focus": Boolean(words) })),
      field("App", apps), h("button.primary", "Filter")))),
    h("p.muted.total", counted(found.total, "session"), source && [" from one source. ", link("sessions", {}, "Show all")]),
    found.items.length ? h(".grid", found.items.map(card)) : empty("No session matches", "Try other words. Search looks inside the messages."),
    pager("sessions", { app, source }, found),
  ];
}

// A document opens at its start, and a conversation of several pages at its newest message.
const card = (each) =>
  h("article.card.claim",
    h(".row.small", labels(each)),
    h("h3", link("session", { name: each.name, end: !isDocument(each) && "1" }, stored(sessionName(each)))),
    each.summary && h("p.small.clamped", privacy(each), " ", stored(each.summary)),
    others(each),
    h("p.muted.small.foot", `${size(each)} · ${when(each.active_at)}`));

export async function session({ name, offset = 0, at = 0, end }) {
  const found = await get("session", { name, offset: end ? Number.MAX_SAFE_INTEGER : offset, at });
  const about = found.session;
  const arrival = end && found.offset ? found.items.at(-1)?.id : Number(at);
  const pages = () => pager("session", { name }, found, isDocument(about) ? undefined : ["Oldest", "Newest"]);
  const span = [...new Set([about.started_at, about.active_at].map(when))].join(" to ");
  return [
    h(".heading",
      h(".row.small", link("sessions", {}, "Sessions"), "›", labels(about)),
      h(".row.apart", h("h1.value", stored(sessionName(about))), forgetButton("session", name, () => back("sessions"), sessionName(about))),
      others(about),
      h("p.muted.small", `${size(about)} · ${span}`),
      about.summary && h("p", privacy(about), " ", stored(about.summary)),
      about.learned && h("p.small.muted", "Observations: ", stored(about.learned.split(":")[0].toLowerCase())), // The rest is keys.
      about.tags.length && h(".row", about.tags.map((tag) => badge(stored(tag))))),
    pages(),
    h(".thread.card", found.items.length
      ? found.items.map((each) => bubble(each, { marked: each.id === Number(at), arrive: each.id === arrival }))
      : h("p.muted", "No message is stored.")),
    pages(),
  ];
}

const labels = (session) => [
  origin(session),
  MODES[session.mode] && badge(MODES[session.mode]),
  session.status === "open" && session.mode !== "review" && badge("still open", "good"),
  privacy({ private: session.all_private }),
];

const others = ({ title, people }) => title && people.length && h("p.small", "With ", stored(people.join(", ")));

const size = (session) => counted(session.messages, isDocument(session) ? "passage" : "message");
