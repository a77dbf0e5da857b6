import { dimensionCard, flowerCard } from "./coverage.js";
import { h, link } from "./dom.js";
import { fidelityCard } from "./fidelity.js";
import { counted, heading, stored } from "./parts.js";
import { portraitCard, subjectsCard } from "./portrait.js";
import { get } from "./server.js";
import { lessons } from "./teach.js";
import { todayCard } from "./today.js";

export async function overview() {
  const [twin, portrait, today] = await Promise.all([get("overview"), get("portrait"), todayCard()]);
  const name = twin.owner ? [stored(twin.owner), "’s twin"] : "Your twin";
  if (!twin.messages) {
    return [
      heading(name, "Teach it in either of these ways, and your portrait will appear here."),
      await lessons(),
      waiting(twin).length && nextSteps(twin),
      twin.fidelity.answered && fidelityCard(twin.fidelity),
    ];
  }
  return [
    heading(name, `${counted(twin.observations, "observation")} from ${counted(twin.messages, "message")}.`),
    h(".columns", await portraitCard(portrait), h(".stack", today, subjectsCard(portrait), nextSteps(twin))),
    h("h2.section", "How much it knows"),
    h(".columns", flowerCard(twin), fidelityCard(twin.fidelity)),
    h(".grid.narrow", twin.dimensions.map(dimensionCard)),
  ];
}

const waiting = (twin) => [
  twin.approvals && link("inbox", {}, `Decide on ${counted(twin.approvals, "request")} for approval`),
  twin.fidelity.waiting && link("calibrate", {}, `Answer ${counted(twin.fidelity.waiting, "sealed question")}`),
  twin.contradictions && link("inbox", {}, `Settle ${counted(twin.contradictions, "contradiction")}`),
  twin.unseen && link("inbox", {}, `Look over ${counted(twin.unseen, "new observation")}`),
].filter(Boolean);

function nextSteps(twin) {
  const teach = twin.messages && [
    link("teach", {}, "Answer a question, or add an export"),
    twin.questions.length && h("blockquote.short", stored(twin.questions[0])),
  ];
  return h("section.card", h("h2", "What to do next"), h("ol.steps", [...waiting(twin), teach].filter(Boolean).map((step) => h("li", step))));
}
