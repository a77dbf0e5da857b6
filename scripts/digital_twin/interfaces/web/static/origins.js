// What to call a conversation, its app, its file and its speakers.

import { h } from "./dom.js";
import { badge, stored } from "./parts.js";

const APPS = {
  ai_text: "AI chat", captions: "Captions", chatgpt: "ChatGPT", claude_code: "Claude Code", day_one: "Day One", docx: "Word",
  fhir: "Health records", google_chat: "Google Chat", html: "Web page", ics: "Calendar", imessage: "Messages",
  keep: "Google Keep", knowledge: "Knowledge base", live: "Your agent", pdf: "PDF", plain_text: "Text", rows: "Data file",
  sms: "SMS", telegram_html: "Telegram", text_chat: "Text chat", whatsapp: "WhatsApp", xlsx: "Excel",
};
const SPEAKERS = new Map(Object.entries({
  owner: "You", assistant: "Assistant", guest: "Guest", unknown: "Unnamed",
  forwarded: "Forwarded text", pasted: "Pasted text", quoted: "Quoted text",
}));
const DOCUMENTS = ["day_one", "docx", "evernote", "fhir", "html", "keep", "knowledge", "markdown", "pdf", "plain_text", "xlsx"];

export const appName = (app) => APPS[app] ?? app.charAt(0).toUpperCase() + app.slice(1).replaceAll("_", " ");
export const speakerName = ({ speaker }) => SPEAKERS.get(speaker) ?? speaker;
export const isDocument = ({ app }) => DOCUMENTS.includes(app);
export const fileName = (path) => path.replace(/^uploaded:/, "").split(/[\\/]/).findLast(Boolean) ?? path;

export function sessionName({ title, name, app, people, file }) {
  if (title) return title;
  if (app === "live") return `Session ${name}`;
  if (people.length) return `With ${people.join(", ")}`;
  return file ? fileName(file) : "Untitled";
}

export const origin = ({ app, file }) => [badge(appName(app)), file && h("span.muted", { title: file }, stored(fileName(file)))];
