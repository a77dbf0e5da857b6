// Messages, alone or in their conversation.

import { attempt, h, link, put } from "./dom.js";
import { forgetButton } from "./forget.js";
import { speakerName } from "./origins.js";
import { privacy, stored, when } from "./parts.js";
import { get } from "./server.js";

export const bubble = (message, { marked = false, arrive = false, afterForgetting } = {}) =>
  h(`article.message${message.own ? ".own" : ""}${marked ? ".marked" : ""}`, { "data-arrive": arrive },
    h(".row.small", h("strong", stored(speakerName(message))), h("span.muted", when(message.time)), privacy(message),
      forgetButton("message", message.id, afterForgetting)),
    h("p", stored(message.text)));

// It is fetched when it is opened.
export function conversation(messageId, afterForgetting) {
  const thread = h(".thread");
  const load = attempt(async () => {
    if (thread.childElementCount) return;
    const { messages } = await get("conversation", { id: messageId });
    put(thread,
      messages.map((each) => bubble(each, { marked: each.id === messageId, afterForgetting })),
      link("session", { name: messages[0].session, at: messageId }, "The whole session →"));
  });
  return h("details", { ontoggle: load }, h("summary", "Its conversation"), thread);
}
