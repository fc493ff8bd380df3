// Asks for what a file needs, and again if its name is taken.
import { byId, say, setText } from "./dom.js";

// save(replaces) may throw a Refusal, and cancel() is called if it is given up while it runs.
export function askToSave({ title, verb, body, save, cancel = () => {} }) {
  const dialog = byId("dialog");
  const [go, replace] = [byId("dialog-go"), byId("dialog-replace")];
  const attempt = async (replaces) => {
    go.disabled = replace.hidden = true;
    say(byId("dialog-problem"), "");
    try {
      await save(replaces);
      go.disabled = false;
      dialog.close();
    } catch (error) {
      go.disabled = false;
      say(byId("dialog-problem"), error.message);
      replace.hidden = error.kind !== "exists";
    }
  };
  setText(byId("dialog-title"), title);
  setText(go, verb);
  say(byId("dialog-problem"), "");
  replace.hidden = true;
  byId("dialog-body").replaceChildren(...body);
  byId("dialog-form").onsubmit = (event) => {
    event.preventDefault();
    attempt(false);
  };
  byId("dialog-form").oninput = () => {
    replace.hidden = true; // That was for another name.
  };
  replace.onclick = () => attempt(true);
  byId("dialog-cancel").onclick = () => dialog.close();
  dialog.onclose = () => go.disabled && cancel();
  dialog.showModal();
  dialog.querySelector("input[type=text]")?.focus();
}
