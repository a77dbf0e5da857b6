import { button, h, refresh, tell } from "./dom.js";
import { forgetButton } from "./forget.js";
import { badge, counted, empty, heading, stored, when } from "./parts.js";
import { get, post } from "./server.js";

export async function sources() {
  const { sources: listed, voice_exclusions: exclusions } = await get("sources");
  return [
    heading("Sources", "The files that you imported. Only your own words in them count as evidence."),
    listed.length
      ? h(".grid.wide", listed.map((each) => source(each, exclusions.some((rule) => rule.source === each.id))))
      : empty("Nothing imported yet", "Chats, mail, posts and notes all work: `twin import PATH`."),
  ];
}

function source({ id, path, format, read_at: readAt, messages, own, in_voice: inVoice, public: isPublic }, isExcluded) {
  async function switchVoice() {
    await post("source-voice", { id, on: isExcluded });
    tell(isExcluded ? "It counts for your voice again." : "It no longer counts for your voice.");
    refresh();
  }
  return h("article.card.claim",
    h(".row", format && badge(format), isPublic && badge("public"),
      h("span.muted.small", readAt ? `read ${when(readAt)}` : "not read to the end")),
    h("h3", stored(path.split(/[\\/]/).pop())),
    h("p.muted.small", stored(path)),
    h("p", `${counted(messages, "message")}: ${own.toLocaleString("en")} yours, ${inVoice.toLocaleString("en")} in your voice`),
    h(".row.foot", button(isExcluded ? "Use for my voice" : "Keep out of my voice", switchVoice), forgetButton("source", id)));
}
