import { h, link } from "./dom.js";
import { counted, percent } from "./parts.js";

const points = (share) => `${share > 0 ? "+" : ""}${Math.round(share * 100)}`;

export function fidelityCard(report) {
  const { accuracy, baseline, gain, self_consistency: ceiling } = report;
  return h("section.card", h("h2", "How well it predicts you"),
    !report.answered && h("p.muted", "Not measured yet. The twin seals its guesses, you answer, and the two are compared. ",
      link("calibrate", {}, "Calibrate it")),
    accuracy && range("Your twin", accuracy, "twin"),
    baseline && range("Baseline", baseline, "other"),
    ceiling && range("You, asked again", ceiling, "other"),
    report.answered && h("p.small", meaning(report)),
    gain && h("p.muted.small",
      `Gain ${points(gain.value)} points (${gain.interval.map(points).join(" to ")}). Bands are 95% intervals.`),
    report.abstentions && h("p.muted.small", `It abstained on ${counted(report.abstentions, "question")}. ` +
      `Counting those as misses, it scores ${percent(report.abstentions_as_misses.accuracy.value)}.`));
}

function meaning({ gain }) {
  if (!gain) return "No prediction has a baseline beside it, so this cannot show that the twin knows you.";
  const [low, high] = gain.interval;
  if (low <= 0 && high >= 0) return "So far it cannot be told apart from a guess that knows nothing of you.";
  return `Where it predicts, it does ${low > 0 ? "better" : "worse"} than a guess that knows nothing of you.`;
}

const range = (label, { value, hits, of, interval: [low, high] }, look) =>
  h(`.range.${look}`,
    h(".row.apart.small", h("span", label),
      h("span", h("strong", percent(value)), h("span.muted", ` ${hits} of ${of} · ${percent(low)} to ${percent(high)}`))),
    h(".axis", { "aria-hidden": "true" },
      h("span.band", { style: { left: percent(low), width: percent(high - low) } }),
      h("span.point", { style: { left: percent(value) } })));
