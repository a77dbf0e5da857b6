// The page's sentences say `twin`. What that takes on this computer depends on how it was installed, and on its home.

import { get } from "./server.js";

let program;

export async function learnProgram() {
  program ??= await get("command").then((reply) => reply.program, () => undefined);
}

export const runnable = (command) => command.replace(/^twin(?= |$)/, () => program ?? "twin");
