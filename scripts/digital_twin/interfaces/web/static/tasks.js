import { button, h, link, refresh, tell } from "./dom.js";
import { badge, counted, empty, heading, meter, stored, when } from "./parts.js";
import { get, post } from "./server.js";

const KINDS = { goal: "Goal", recurrence: "Recurring", card: "Standing instructions", lesson: "Lesson", template: "Template" };

let showsFinished = false;

export async function tasks({ at }) {
  const { tasks: listed, finished, unapproved } = await get("tasks");
  const cards = (some) => h(".grid.wide.ragged", some.map((each) => task(each, unapproved, each.id === Number(at))));
  const open = showsFinished || finished.some((each) => each.id === Number(at));
  return [
    heading("Tasks", "Your goals and recurring work, and the instructions, lessons and templates in force."),
    listed.length
      ? cards(listed)
      : empty(finished.length ? "All done" : "No tasks yet", "Tell your agent about a goal, or add one yourself: `twin task --help`."),
    finished.length && h("details.finished", { open, ontoggle: (event) => (showsFinished = event.target.open) },
      h("summary", counted(finished.length, "finished goal")), cards(finished)),
  ];
}

async function reopen(id) {
  const { approval } = await post("reopen-task", { id });
  tell(approval ? "It awaits your approval in the Inbox." : "It is open again.");
  refresh();
}

const finish = (id) => button("Mark done", async () => {
  const { kind, due } = await post("finish-task", { id });
  if (kind === "recurrence") tell(`Done. It is next due on ${when(due)}.`);
  else tell("Marked as done.", { undo: () => reopen(id) });
  refresh();
});

const isLeft = ({ status }) => status === "open" || status === "started";

function task({ id, kind, status, title, text, every, due, steps = [] }, unapproved, isSought) {
  const live = steps.filter((each) => each.status !== "dropped");
  const isDue = due && due <= new Date().toISOString().slice(0, 10);
  const canFinish = isDue || (kind === "goal" && status === "open" && !live.some(isLeft));
  return h(`article.card.claim${isSought ? ".sought" : ""}`, { "data-arrive": isSought },
    h(".row", badge(KINDS[kind]), every && badge(stored(every)), due && badge(`due ${when(due)}`, isDue ? "bad" : "plain"),
      status === "done" && badge("done", "good")),
    h("h3", stored(title)),
    text !== title && text && h("p", stored(text)),
    live.length && [
      meter(live.filter((each) => each.status === "done").length / live.length),
      h("ol.tasks", live.map((each) =>
        h("li", { value: steps.indexOf(each) + 1 }, h(".step",
          h("span", stored(each.text), " ", each.status === "started" && badge("started")),
          h(".row.end.small", stepAct(each, steps, unapproved)))))),
    ],
    canFinish && h(".row", finish(id)),
    status === "done" && h(".row", button("Open again", () => reopen(id))));
}

// Only what can succeed is offered.
function stepAct(step, steps, unapproved) {
  if (step.status === "done") return [badge("done", "good"), button("Open again", () => reopen(step.id), "quiet")];
  if (step.approval?.status === "waiting") return link("inbox", {}, "Needs your approval");
  if (unapproved.includes(step.id)) return [badge("not approved", "bad"), button("Reconsider", () => reopen(step.id))];
  const first = steps.findIndex((each) => each.gated && isLeft(each));
  if (first >= 0 && first < steps.indexOf(step)) return h("span.muted", `Waits for step ${first + 1}`);
  return [step.gated && badge("approved", "good"), finish(step.id)];
}
