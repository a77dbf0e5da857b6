// What to call a conversation, its app and its file.

import { h } from "./dom.js";
import { badge, stored } from "./parts.js";

const APPS = {
  ai_text: "AI chat", captions: "Captions", chatgpt: "ChatGPT", claude_code: "Claude Code", day_one: "Day One", docx: "Word",
  fhir: "Health records", google_chat: "Google Chat", html: "Web page", ics: "Calendar", imessage: "Messages",
  keep: "Google Keep", knowledge: "Knowledge base", live: "Your agent", pdf: "PDF", plain_text: "Text", rows: "Table",
  sms: "SMS", telegram_html: "Telegram", text_chat: "Text chat", whatsapp: "WhatsApp", xlsx: "Excel",
};
const DOCUMENTS = ["day_one", "docx", "evernote", "fhir", "html", "keep", "knowledge", "markdown", "pdf", "plain_text", "xlsx"];

export const appName = (app) => APPS[app] ?? app.charAt(0).toUpperCase() + app.slice(1).replaceAll("_", " ");
export const isDocument = ({ app }) => DOCUMENTS.includes(app);
export const fileName = (path) => path.split(/[\\/]/).findLast(Boolean) ?? path;

export function sessionName({ title, name, app, people, file }) {
  if (title) return title;
  if (app === "live") return `Session ${name}`;
  if (people.length) return `With ${people.join(", ")}`;
  return file ? fileName(file) : "Untitled";
}

export const origin = ({ app, file }) => [badge(appName(app)), file && h("span.muted", { title: file }, stored(fileName(file)))];
