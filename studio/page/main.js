// Ties the page together: the plugins in the header, the open one, and the experiments.
import { byId, element, say, setText } from "./dom.js";
import { Experiments } from "./experiments.js";
import { Jobs } from "./jobs.js";
import { Play } from "./play.js";
import { copyCommand, exportFiles, saveExperiment } from "./saving.js";
import { call } from "./server.js";
import { Settings } from "./settings.js";

const BUSY = "An experiment is running. This waits for it, so as not to disturb its times.";

const studio = await call("start");
let wanted = null; // The name of the plugin that is to be open.
let play = null;
const settingsOf = new Map(); // By plugin, so that a look at another loses nothing.

function followExperiment() {
  const reason = experiments.isRunning ? BUSY : "";
  play ? play.hold(reason) : wanted && say(byId("problem"), reason);
  jobs.wake();
}

const experiments = new Experiments(followExperiment);

async function open(name) {
  try {
    const plugin = await call("open", { plugin: name });
    if (wanted !== name) return;
    if (!settingsOf.get(name)?.suit(plugin)) settingsOf.set(name, new Settings(plugin));
    play = new Play(name, plugin, settingsOf.get(name), Boolean(studio.gpu), jobs);
  } catch (error) {
    if (wanted !== name || error.kind === "cancelled") return;
    wanted = null;
    setText(byId("plugin-name"), name);
    say(byId("problem"), error.message);
  }
}

const jobs = new Jobs(() => {
  if (experiments.isRunning || byId("play").hidden) return null;
  if (play) return play.nextJob();
  const name = wanted;
  return name && { run: () => open(name), patience: 0 };
});

function closePlugin() {
  play?.close();
  play = null;
  setText(byId("plugin-name"), "Loading…");
  const parts = ["plugin-help", "controls", "variants-help", "variants", "done", "problem"];
  for (const id of parts) byId(id).replaceChildren();
  for (const id of ["problem", "motion", "filter", "thinning"]) byId(id).hidden = true;
}

// The name of a plugin, or nothing for the experiments.
function go(name) {
  byId("play").hidden = !name;
  byId("experiments").hidden = Boolean(name);
  for (const button of byId("plugins").children) button.ariaCurrent = button.textContent === name;
  byId("to-experiments").ariaCurrent = !name;
  history.replaceState(null, "", `#${encodeURIComponent(name ?? "")}`);
  if (name && name !== wanted) {
    closePlugin();
    wanted = name;
  }
  if (experiments.isRunning) say(byId("problem"), BUSY);
  experiments.listFiles().catch(() => {});
  jobs.interrupt();
}

function connectButtons() {
  const actions = {
    pause: () => play.setPlaying(!play.picture.isPlaying),
    step: () => play.step(),
    reset: () => play.reset(),
    export: () => exportFiles(play),
    copy: () => copyCommand(play),
    save: () =>
      saveExperiment(
        play,
        (name, text) => experiments.hasUnsavedText || experiments.edit(name, text),
      ),
  };
  for (const [id, act] of Object.entries(actions)) byId(id).onclick = () => play && act();
  byId("most-points").onchange = () => play?.follow();
  byId("filter").oninput = () => play?.refresh();
  byId("to-experiments").onclick = () => go(null);
}

// Anywhere on the page, or the browser would leave it to show the file.
function acceptDrops() {
  const mark = (isOver) => byId("theatre").classList.toggle("dropping", isOver);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    mark(true);
  });
  addEventListener("dragleave", () => mark(false));
  addEventListener("drop", (event) => {
    const [file] = event.dataTransfer.files;
    if (!file) return;
    event.preventDefault();
    mark(false);
    if (/\.ya?ml$/.test(file.name)) {
      go(null);
      experiments.attempt(() => experiments.load(file));
    } else if (!byId("play").hidden) {
      play?.load(file);
    }
  });
}

function firstPage() {
  if (location.href.endsWith("#")) return null;
  const before = studio.plugins.find((name) => `#${encodeURIComponent(name)}` === location.hash);
  return before ?? (studio.experiment ? null : studio.plugin || studio.plugins[0]);
}

setText(
  byId("machine"),
  `${studio.gpu || "No GPU"} · Files are in ${studio.folder.split("/").at(-1)}/`,
);
byId("machine").title = studio.folder;
byId("plugins").append(
  ...studio.plugins.map((name) =>
    element("button", { type: "button", onclick: () => go(name) }, name),
  ),
);
connectButtons();
acceptDrops();
addEventListener("beforeunload", (event) => {
  const hasUnsavedPoints = [...settingsOf.values()].some(({ edited }) => edited && !edited.isSaved);
  if (hasUnsavedPoints || experiments.hasUnsavedText) event.preventDefault();
});
await experiments.update();
if (studio.experiment) await experiments.attempt(() => experiments.open(studio.experiment, false));
go(experiments.isRunning ? null : firstPage());
experiments.follow();
