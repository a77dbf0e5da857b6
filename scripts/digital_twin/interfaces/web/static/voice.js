import { form, h, put } from "./dom.js";
import { counted, empty, field, heading, select, stored, title } from "./parts.js";
import { get, post } from "./server.js";

const REGISTERS = [["", "Any writing"], ...["chat", "mail", "prose", "speech", "commit"].map((name) => [name, title(name)])];
const LOOKS = { "sounds like you": "good", "does not sound like you": "bad" };

let draft = { text: "", register: "" }; // It is kept while the tab is open, and only in its memory.

export async function voice() {
  const result = h("", { role: "status" });

  function changed({ target }) {
    draft = { ...draft, [target.name]: target.value };
    put(result);
  }

  async function check() {
    const checked = draft;
    const { verdict, score, reasons, basis } = await post("voice", checked);
    if (checked !== draft) return;
    put(result, h(`.verdict.${LOOKS[verdict] ?? "plain"}`,
      h(".row.apart", h("h2", title(verdict)), h("span.small", `score ${score.toFixed(2)}`)),
      reasons.length && h("ul", reasons.map((reason) => h("li", stored(reason)))),
      h("p.small", basis)));
  }

  return [
    heading("Voice", "Does a draft sound like you? It is compared with your own writing, and is not stored."),
    h(".columns",
      h("section.card",
        form(check, { oninput: changed },
          field("Your draft", h("textarea", { name: "text", rows: 9, required: true, dir: "auto" }, draft.text)),
          h(".row.apart.bottom", field("Compare with", select("register", REGISTERS, draft.register)), h("button.primary", "Check"))),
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
      : empty("No habits measured yet", "Bring in some chats or mail under Teach."));
  }, (error) => put(place, h("p.failed", error.message)));
  return place;
}

function inLanguage(code) {
  const name = /^[a-z]{2,3}$/.test(code ?? "") && new Intl.DisplayNames("en", { type: "language", fallback: "none" }).of(code);
  return name ? ` in ${name}` : "";
}

const habits = ({ register, language, messages, habits: found }) =>
  h("section.card", h("h2", register ? `Your ${register} habits` : "Your habits"),
    h("p.muted.small", `From ${counted(messages, "message")}${inLanguage(language)}`),
    h("ul.habits", found.map((habit) => h("li", stored(habit.sentence)))));
