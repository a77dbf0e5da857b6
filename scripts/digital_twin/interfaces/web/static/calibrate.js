import { button, h, refresh, tell } from "./dom.js";
import { fidelityCard } from "./fidelity.js";
import { badge, empty, heading, meter, stored } from "./parts.js";
import { get, post } from "./server.js";

const HOW = 'To have the twin seal a round, type `#calibrate` in Claude Code, or run `twin calibrate --with "claude -p"`. Then answer here.';

export async function calibrate() {
  const { question, fidelity, last_round: last } = await get("calibration");
  if (question) {
    return [heading("Calibrate", "The twin has sealed its predictions. You see them when the round is over."), ask(question)];
  }
  return [
    heading("Calibrate", "A blind test of how well the twin knows you."),
    last && h(".columns", results(last), fidelityCard(fidelity)),
    empty("No round is waiting", HOW),
    last && h("p.centre", button("Ask me earlier questions again", retest, "quiet")),
  ];
}

async function retest() {
  if ((await post("retest")).opened) refresh();
  else tell("There are new questions left, and earlier ones come back among those. Have the twin seal a round.");
}

function ask({ trial_id, number, of, question, options }) {
  const give = (answer) => async () => {
    await post("answer", { trial_id, answer });
    refresh();
  };
  return h("section.card.question",
    h("p.muted.small", `Question ${number} of ${of}`), meter((number - 1) / of),
    h("h2", { tabindex: -1, "data-focus": true }, stored(question)),
    h(".stack.options", options.map((option) => button(stored(option), give(option), "option"))),
    button("Skip", give("skip"), "quiet"));
}

function verdict({ kind, answer, prediction, earlier_answer: earlier }) {
  if (answer === null) return [badge("skipped")];
  if (kind === "retest") return answer === earlier ? [badge("as before")] : [badge("changed"), "Before: ", earlier];
  if (prediction === null) return [badge("abstained")];
  return prediction === answer ? [badge("hit", "good")] : [badge("miss", "bad"), "Twin: ", prediction];
}

const results = ({ round, trials }) =>
  h("section.card", h("h2", `Round ${round}`), trials.map((trial) => {
    const [mark, label, other] = verdict(trial);
    return h(".trial", h("", mark), h("", h("p", stored(trial.question)),
      trial.answer !== null && h("p.muted.small", "You: ", stored(trial.answer)),
      other && h("p.muted.small", label, stored(other))));
  }));
