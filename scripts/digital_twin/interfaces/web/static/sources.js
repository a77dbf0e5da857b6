import { button, form, h, link, refresh, tell } from "./dom.js";
import { forgetButton } from "./forget.js";
import { badge, counted, empty, field, heading, stored, when } from "./parts.js";
import { appName, fileName } from "./origins.js";
import { get, post } from "./server.js";

export async function sources({ at }) {
  const { sources: listed, voice_exclusions: exclusions } = await get("sources");
  const of = (id) => exclusions.filter((rule) => rule.source === id);
  return [
    heading("Sources", "The files that you imported. Only your own words in them count as evidence."),
    of(null).length && h("section.card.claim.everywhere", h("h2", "In every source and session"), of(null).map(exclusion)),
    listed.length
      ? h(".grid.wide.ragged", listed.map((each) => source(each, of(each.id), each.id === Number(at))))
      : empty("Nothing imported yet", "Chats, mail, posts and notes all work.", link("teach", {}, "Bring in an export →")),
  ];
}

async function setVoice({ source: id, since, until }, on) {
  await post("source-voice", { id, since, until, on });
  refresh();
}

async function switchVoice(rule, on) {
  await setVoice(rule, on);
  tell(on ? "It counts for your voice again." : "It no longer counts for your voice.", { undo: () => setVoice(rule, !on) });
}

function period({ since, until }) {
  if (since && until) return `${when(since)} to ${when(until)}`;
  if (since) return `from ${when(since)} on`;
  return until ? `up to ${when(until)}` : "all of it";
}

const exclusion = (rule) =>
  h(".row.apart.exclusion", h("span", `Kept out of your voice: ${period(rule)}`), button("Use for my voice", () => switchVoice(rule, true)));

function source({ id, path, format, read_at: readAt, messages, own, in_voice: inVoice, public: isPublic }, exclusions, isSought) {
  const isExcluded = exclusions.some((rule) => !rule.since && !rule.until);
  const apps = new Set((format ?? "").split(/,\s*/).filter(Boolean).map(appName));
  return h(`article.card.claim${isSought ? ".sought" : ""}`, { "data-arrive": isSought },
    h(".row", [...apps].map((app) => badge(app)), isPublic && badge("published"),
      h("span.muted.small", readAt ? `read ${when(readAt)}` : "not read to the end")),
    h("h3", stored(fileName(path))),
    h("p.muted.small", path.startsWith("uploaded:") ? "Dropped on this page. No copy of the file is kept." : stored(path)),
    h("p", link("sessions", { source: id }, counted(messages, "message")),
      `: ${own.toLocaleString("en")} yours, ${inVoice.toLocaleString("en")} in your voice`),
    exclusions.map(exclusion),
    !isExcluded && periodForm(id),
    h(".row.foot", !isExcluded && button("Keep out of my voice", () => switchVoice({ source: id }, false)),
      forgetButton("source", id, refresh, fileName(path))));
}

function periodForm(id) {
  function exclude({ since, until }) {
    if (!since && !until) throw new Error("Give the first day, the last day, or both.");
    return switchVoice({ source: id, since, until }, false);
  }
  const day = (label, name) => field(label, h("input", { name, type: "date" }));
  return h("details", h("summary", "Keep only a period out"),
    form(exclude, h(".row.bottom.period", day("First day", "since"), day("Last day", "until"), h("button", "Keep this period out"))));
}
