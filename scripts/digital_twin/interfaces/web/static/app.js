// Shows the view that the address names. A view is a function from the address's query to its content.

import { audit } from "./audit.js";
import { calibrate } from "./calibrate.js";
import { learnProgram } from "./commands.js";
import { address, h, put, refresh } from "./dom.js";
import { inbox } from "./inbox.js";
import { takeKey } from "./key.js";
import { observation, observations } from "./observations.js";
import { overview } from "./overview.js";
import { empty, title } from "./parts.js";
import { placeNow, returnTo } from "./place.js";
import { search } from "./search.js";
import { session, sessions } from "./sessions.js";
import { sources } from "./sources.js";
import { subject } from "./subject.js";
import { tasks } from "./tasks.js";
import { teach } from "./teach.js";
import { voice } from "./voice.js";

const LISTED = { overview, teach, observations, inbox, calibrate, voice, search, sessions, sources, tasks, audit };
const VIEWS = new Map(Object.entries({ ...LISTED, observation, session, subject }));
const main = document.querySelector("main");
const places = new Map(); // where each address was left
let latest = 0;
let shown, lastList;

async function show(event) {
  takeKey();
  // An entry of the history is marked when it is first shown, so a mark means Back or Forward.
  const isReturn = Boolean(history.state?.seen);
  history.replaceState({ seen: true }, "");
  if (shown) places.set(shown, placeNow());
  const turn = ++latest;
  const [path, query] = location.hash.slice(2).split("?");
  const name = VIEWS.has(path) ? path : "overview";
  put(document.querySelector("header nav"), Object.keys(LISTED).map((each) =>
    h("a", { href: address(each), "aria-current": [name, `${name}s`].includes(each) && "page", onclick: refreshIfCurrent }, title(each))));
  main.setAttribute("aria-busy", "true");
  await learnProgram();
  const content = await VIEWS.get(name)(Object.fromEntries(new URLSearchParams(query)))
    .catch((error) => empty("This cannot be shown", error.message));
  if (turn !== latest) return;

  const place = [...main.querySelectorAll("article")].findIndex((each) => each.contains(document.activeElement));
  const former = location.hash === shown ? placeNow() : isReturn && places.get(location.hash);
  put(main, content);
  shown = location.hash;
  if (name in LISTED || name === "subject") lastList = shown;
  main.removeAttribute("aria-busy");
  main.dataset.view = name;
  document.title = `${title(name)} · Digital twin`;
  returnTo(former || { scrolled: 0 });
  if (!former) main.querySelector("[data-arrive]")?.scrollIntoView({ block: "center" });
  // After an act, the keyboard goes on from the card that took the place of the last one.
  const next = event?.type === "refresh" && main.querySelectorAll("article")[place];
  if (next) next.tabIndex = -1;
  if (event) (main.querySelector("[data-focus]") || next || main).focus({ preventScroll: true });
}

function refreshIfCurrent(event) {
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  if (opensElsewhere || event.currentTarget.hash !== location.hash) return;
  event.preventDefault();
  refresh();
}

function returnToList(event) {
  history.replaceState({ seen: true }, "", lastList ?? address(event.detail));
  show(event);
}

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
  localStorage.setItem("theme", root.dataset.theme);
}

document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
document.getElementById("theme").addEventListener("click", switchTheme);
document.getElementById("skip").addEventListener("click", () => main.focus());
window.addEventListener("hashchange", show);
window.addEventListener("refresh", show);
window.addEventListener("back", returnToList);
history.scrollRestoration = "manual";
show();
