// Drop in an export. The card is kept while its import runs, so that the owner can look at other views meanwhile.

import { button, h, prose, put, tell } from "./dom.js";
import { counted, day, stored } from "./parts.js";
import { STUDY } from "./portrait.js";
import { get, send } from "./server.js";

const STAGES = { read: "read", stored: "stored", indexed: "made searchable" };
const POLL_MS = 400;
const status = h(".stack", { role: "status" });
let isBusy = false;
let isUnseen = false;

// A file that misses the target would otherwise be opened in place of the page.
for (const name of ["dragover", "drop"]) {
  window.addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}

export async function uploadCard() {
  const { limit, too_large: tooLarge } = await get("upload");
  if (!isBusy && !isUnseen) put(status);
  isUnseen = false;
  const asPrivate = h("input", { type: "checkbox" });

  async function take(files) {
    if (isBusy) return tell("One import is still open. Drop this again when that is done.", { failed: true });
    isBusy = true;
    put(status);
    for (const file of files) {
      const place = status.appendChild(h(".outcome"));
      try {
        if (file.size > limit) throw new Error(tooLarge);
        // A dropped folder looks like a file, until it is read.
        await file.slice(0, 1).arrayBuffer().catch(() => {
          throw new Error("This cannot be read. If it is a folder, make a zip of it first.");
        });
        await importFile(file, { name: file.name, private: asPrivate.checked }, place);
      } catch (error) {
        put(place, h("h3", stored(file.name)), h("p.failed", prose(error.message)));
      }
    }
    isBusy = false;
    isUnseen = !status.isConnected;
  }

  function chosen({ target }) {
    const files = [...target.files];
    target.value = "";
    take(files);
  }

  function dragged(event) {
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") take([...event.dataTransfer.files]);
  }

  const zone = h("label.drop", { ondragover: dragged, ondragleave: dragged, ondrop: dragged },
    h("strong", "Drop an export here, or choose a file"),
    h("span.muted.small", `WhatsApp, Telegram, mail, ChatGPT, notes and more. A file or a zip of up to ${limit / 2 ** 30} GiB.`),
    h("input", { type: "file", multiple: true, onchange: chosen }));
  return h("section.card", h("h2", "Bring in what you have written"),
    h("p.muted", "It is read on this computer. The messages are stored in your twin, and no copy of the file is kept."),
    zone, h("label.check.small", asPrivate, "Keep it private"), status);
}

// A question ends the request with nothing stored, and the file is sent again with the answer.
async function importFile(file, query, place) {
  const name = h("h3", stored(file.name));
  const { question, report } = await withProgress(send("upload", query, file), name, place);
  if (report) return put(place, name, reportOn(report, query.private));
  const answer = await new Promise((give) => put(place, name, h("p", h("strong", stored(question.text))),
    h(".stack.options", question.choices.map(([value, label]) => button(stored(label), () => give(value), "option"))),
    button("Cancel", () => give(null), "quiet")));
  return answer === null ? place.remove() : importFile(file, { ...query, [question.key]: answer }, place);
}

async function withProgress(request, name, place) {
  const line = h("p.muted.small", "Reading…");
  put(place, name, h("progress", { "aria-label": "Importing" }), line);
  const timer = setInterval(async () => {
    const { stage, records } = await get("upload").catch(() => ({}));
    if (STAGES[stage]) put(line, `${counted(records, "message")} ${STAGES[stage]}…`);
  }, POLL_MS);
  return request.finally(() => clearInterval(timer));
}

function reportOn(report, isPrivate) {
  const rows = [
    [report.own, "yours"],
    [report.others, "other people’s, kept as context"],
    [report.facts, "calendar and health records"],
    [report.known, "there already"],
    [report.corrected, "corrected as to whose they are"],
    [report.made_private, "made private"],
  ].filter(([count]) => count);
  const skipped = Object.entries(report.skipped).map(([reason, count]) => [count, `skipped: ${reason.replace(/^file: /, "")}`]);
  // The owner has just answered that they are none of the speakers, and the count of what was skipped says so.
  const problems = report.problems.filter(({ cause }) => !cause.startsWith("Which speaker is you?"));
  return [
    !rows.length && h("p.failed", "Nothing was imported."),
    h("dl.counts", [...rows, ...skipped].map(([count, label]) => [h("dt", count.toLocaleString("en")), h("dd", label)])),
    problems.map(({ path, cause }) => h("p.failed.small", stored(`${path.replace(/^uploaded:/, "")}: ${cause}`))),
    report.unlisted_problems && h("p.failed.small", `${counted(report.unlisted_problems, "more file")} could not be read.`),
    report.samples.length && [
      h("p.muted.small", "Some of what was taken as yours:"),
      report.samples.map(({ text, time }) => h("blockquote.short", stored(text), time && h("span.small", ` · ${day(time)}`))),
    ],
    report.own && !isPrivate && h("p.next", prose(STUDY)),
  ];
}
