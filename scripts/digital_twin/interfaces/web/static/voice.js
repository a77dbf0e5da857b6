import { form, h, put } from "./dom.js";
import { counted, empty, field, heading, select, stored, title } from "./parts.js";
import { get, post } from "./server.js";

const REGISTERS = [["", "Any writing"], ...["chat", "mail", "prose", "speech", "commit"].map((name) => [name, title(name)])];
const LOOKS = { "sounds like you": "good", "does not sound like you": "bad" };

export async function voice() {
  const result = h("", { role: "status" });

  async function check(draft) {
    const { verdict, score, reasons, basis } = await post("voice", draft);
    put(result, h(`.verdict.${LOOKS[verdict] ?? "plain"}`,
      h(".row.apart", h("h2", title(verdict)), h("span.small", `score ${score.toFixed(2)}`)),
      reasons.length && h("ul", reasons.map((reason) => h("li", stored(reason)))),
      h("p.small", basis)));
  }

  return [
    heading("Voice", "Does a draft sound like you? It is compared with your own writing, and is not stored."),
    h(".columns",
      h("section.card",
        form(check,
          field("Your draft", h("textarea", { name: "text", rows: 9, required: true, dir: "auto" })),
          h(".row.apart.bottom", field("Compare with", select("register", REGISTERS)), h("button.primary", "Check"))),
        result),
      allHabits()),
  ];
}

// Counting them takes seconds in a large twin, so they arrive after the rest.
function allHabits() {
  const place = h(".stack", h("p.muted", "Counting your habits…"));
  get("habits").then(({ voices }) => {
    const known = voices.filter((each) => each.habits.length);
    put(place, known.length
      ? known.map(habits)
      : empty("No habits measured yet", "Bring in some chats or mail with `twin import PATH`."));
  }, (error) => put(place, h("p.failed", error.message)));
  return place;
}

const habits = ({ register, language, messages, habits: found }) =>
  h("section.card", h("h2", register ? `Your ${register} habits` : "Your habits"),
    h("p.muted.small", `From ${counted(messages, "message")}${language ? ` (${language})` : ""}`),
    h("ul.habits", found.map((habit) => h("li", stored(habit.sentence)))));
