// The two ways to teach the twin: an export, and the interview. An empty twin's overview is this too.

import { button, form, h, put, tell } from "./dom.js";
import { field, heading, select, stored } from "./parts.js";
import { portraitCard } from "./portrait.js";
import { get, post } from "./server.js";
import { uploadCard } from "./upload.js";

const unsent = new Map(); // by question

export const teach = async () => [heading("Teach", "Bring in what you have written, or answer a few questions."), await lessons()];

export async function lessons() {
  const interview = h("section.card.interview");
  const soFar = h("");

  async function askNext() {
    put(interview, h("h2", "Answer a few questions"), ask(await get("interview"), goOn));
  }

  async function goOn({ hasLearned }) {
    await askNext();
    interview.querySelector("textarea")?.focus();
    if (!hasLearned) return;
    const portrait = await get("portrait");
    put(soFar, portrait.lines.length && await portraitCard(portrait));
  }

  const [upload] = await Promise.all([uploadCard(), askNext()]);
  return [h(".columns.even", upload, h(".stack", interview, soFar))];
}

function ask({ question, purposes }, goOn) {
  if (!question) return h("p.muted", "That was the last question here. Your agent can go on with questions of its own.");
  const { id } = question;
  const draft = unsent.get(id) ?? {};
  const keep = ({ currentTarget }) => unsent.set(id, Object.fromEntries(new FormData(currentTarget)));
  const box = h("textarea", { name: "text", rows: 5, required: true, dir: "auto" }, draft.text);

  async function answer({ text, purpose, private: isPrivate }) {
    const { notices } = await post("interview", { id, text, purpose, private: Boolean(isPrivate) });
    unsent.delete(id);
    tell(notices.join(" ") || "Saved, in your own words.");
    await goOn({ hasLearned: true });
  }

  const passOver = (wholeTopic) => async () => {
    await post("pass-over", { id, whole_topic: wholeTopic });
    if (wholeTopic) tell(`No more about ${question.topic}. To take that back: \`twin interview --allow ${quoted(question.topic)}\``);
    await goOn({});
  };

  return form(answer, { oninput: keep }, h("p.asked", stored(question.question)), field("Your answer", box),
    Object.keys(purposes).length &&
      field("Which is nearest? It steers the questions.", select("purpose", [["", "None in particular"], ...Object.entries(purposes).map(sentence)], draft.purpose)),
    h("label.check.small", h("input", { type: "checkbox", name: "private", checked: Boolean(draft.private) }), "Keep this answer private"),
    h(".row", h("button.primary", "Save and go on"), button("Skip", passOver(false)), button("Never ask about this", passOver(true), "quiet")));
}

const sentence = ([name, label]) => [name, `To ${label}`];
const quoted = (topic) => (/^[\w-]+$/.test(topic) ? topic : `'${topic.replaceAll("'", "'\\''")}'`);
