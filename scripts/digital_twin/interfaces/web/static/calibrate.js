import { button, h, refresh, tell } from "./dom.js";
import { fidelityCard } from "./fidelity.js";
import { badge, empty, heading, meter, stored } from "./parts.js";
import { get, post } from "./server.js";

const HOW = 'To have the twin seal a round, type `#calibrate` in Claude Code, or run `twin calibrate --with "claude -p"` in a terminal. Then answer here.';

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
    await post("answer", { trial_id, ...answer });
    refresh();
  };
  return h("section.card.question",
    h("p.muted.small", `Question ${number} of ${of}`), meter((number - 1) / of),
    h("h2", { tabindex: -1, "data-focus": true }, stored(question)),
    h(".stack.options", options.map((option) => button(stored(option), give({ answer: option }), "option"))),
    button("Skip this question", give({ skip: true }), "quiet"));
}

function verdict({ kind, answer, prediction, earlier_answer: earlier }) {
  if (answer === null) return [badge("skipped")];
  if (kind === "retest") return answer === earlier ? [badge("as before")] : [badge("changed"), "Before: ", earlier];
  if (prediction === null) return [badge("no guess")];
  return prediction === answer ? [badge("hit", "good")] : [badge("miss", "bad"), "Twin: ", prediction];
}

function score(trials) {
  const answered = trials.filter((each) => each.kind !== "retest" && each.answer !== null);
  const predicted = answered.filter((each) => each.prediction !== null);
  const compared = predicted.filter((each) => each.baseline !== null);
  const right = (some, guess) => `${some.filter((each) => each[guess] === each.answer).length} of ${some.length}`;
  if (!predicted.length) return h("p.muted", "This round has no prediction to score.");
  return h(".score", h("strong.big", right(predicted, "prediction")),
    h("p.muted", "predictions were right.",
      compared.length && ` A guess that knows nothing of you got ${right(compared, "baseline")}.`,
      answered.length > predicted.length && ` The twin made no guess on ${answered.length - predicted.length} more.`));
}

const results = ({ round, trials }) =>
  h("section.card", h("h2", `Round ${round}`), score(trials), trials.map((trial) => {
    const [mark, label, other] = verdict(trial);
    return h(".trial", h("", mark), h("", h("p", stored(trial.question)),
      trial.answer !== null && h("p.muted.small", "You: ", stored(trial.answer)),
      other && h("p.muted.small", label, stored(other))));
  }));
