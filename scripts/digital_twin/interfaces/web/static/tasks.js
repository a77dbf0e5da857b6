import { button, h, link, refresh, tell } from "./dom.js";
import { badge, empty, heading, meter, stored, when } from "./parts.js";
import { get, post } from "./server.js";

export async function tasks() {
  const { tasks: listed } = await get("tasks");
  return [
    heading("Tasks", "Open goals, and the recurrences, cards, lessons and templates in force."),
    listed.length
      ? h(".grid.wide", listed.map(task))
      : empty("No tasks yet", "Tell your agent about a goal, or add one yourself: `twin task --help`."),
  ];
}

const finish = (id) => button("Mark done", async () => {
  await post("finish-task", { id });
  tell("Marked as done.");
  refresh();
});

function task({ id, kind, title, text, every, due, steps = [] }) {
  const live = steps.filter((each) => each.status !== "dropped");
  const isDue = due && due <= new Date().toISOString().slice(0, 10);
  return h("article.card.claim",
    h(".row", badge(kind), h("span.muted.small", `#${id}`), every && badge(stored(every)),
      due && badge(`due ${when(due)}`, isDue ? "bad" : "plain")),
    h("h3", stored(title)),
    text !== title && text && h("p", stored(text)),
    live.length && [meter(live.filter((each) => each.status === "done").length / live.length), h("ol.tasks", live.map(step))],
    (isDue || (kind === "goal" && !live.length)) && h(".row", finish(id)));
}

function step({ id, text, status, gated, approval }) {
  const isBlocked = approval && approval.status !== "approved";
  return h("li", h(".row.apart", h("span", stored(text), " ", gated && badge("gated"), status === "started" && badge("started")),
    status === "done" ? badge("done", "good") : isBlocked ? link("inbox", {}, "Needs your approval") : finish(id)));
}
