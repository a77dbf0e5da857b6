// Shows the view that the address names. A view is a function from the address's query to its content.

import { audit } from "./audit.js";
import { calibrate } from "./calibrate.js";
import { address, h, put } from "./dom.js";
import { inbox } from "./inbox.js";
import { observation, observations } from "./observations.js";
import { overview } from "./overview.js";
import { empty, title } from "./parts.js";
import { search } from "./search.js";
import { takeToken } from "./server.js";
import { session, sessions } from "./sessions.js";
import { sources } from "./sources.js";
import { tasks } from "./tasks.js";
import { voice } from "./voice.js";

const LISTED = { overview, observations, inbox, calibrate, voice, search, sessions, sources, tasks, audit };
const VIEWS = new Map(Object.entries({ ...LISTED, observation, session }));
const main = document.querySelector("main");
let latest = 0;

async function show(event) {
  takeToken();
  const turn = ++latest;
  const [path, query] = location.hash.slice(2).split("?");
  const name = VIEWS.has(path) ? path : "overview";
  put(document.querySelector("header nav"), Object.keys(LISTED).map((each) =>
    h("a", { href: address(each), "aria-current": [name, `${name}s`].includes(each) && "page" }, title(each))));
  main.setAttribute("aria-busy", "true");
  const content = await VIEWS.get(name)(Object.fromEntries(new URLSearchParams(query)))
    .catch((error) => empty("This cannot be shown", error.message));
  if (turn !== latest) return;

  const place = [...main.querySelectorAll("article")].findIndex((each) => each.contains(document.activeElement));
  put(main, content);
  main.removeAttribute("aria-busy");
  main.dataset.view = name;
  document.title = `${title(name)} · Digital twin`;
  if (event?.type === "hashchange") window.scrollTo(0, 0);
  // After an act, the keyboard goes on from the card that took the place of the last one.
  const next = event?.type === "refresh" && main.querySelectorAll("article")[place];
  if (next) next.tabIndex = -1;
  if (event) (main.querySelector("[data-focus]") || next || main).focus({ preventScroll: true });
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
show();
