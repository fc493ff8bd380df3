// The ways to take the settings along: a case's files, an experiment, and a command.
import { Controls } from "./controls.js";
import { askToSave } from "./dialog.js";
import { byId, element, setText } from "./dom.js";
import { call, upload } from "./server.js";

function tell(text, isProblem = false) {
  setText(byId("done"), text);
  byId("done").classList.toggle("problem", isProblem);
}

export const withYamlEnding = (name) => (/\.ya?ml$/.test(name) ? name : `${name}.yaml`);

// Both need a file for points that were edited by hand.
async function describe(play, stem) {
  const { settings, variants } = play;
  const pointsFile = settings.edited && (await upload(`${stem}.csv`, settings.csv(), "number"));
  if (pointsFile && settings.edited) settings.edited.isSaved = true;
  const names = variants.ticked.map((card) => card.variant.name);
  const chosen = variants.chosen.name;
  const fields = {
    ...play.fields({ pointsFile }),
    variants: names.length ? names : [chosen],
    baseline: variants.baseline?.variant.name ?? names[0] ?? chosen,
  };
  return play.jobs.atOnce(() => play.whileOpen(() => call("settings", fields)));
}

export function exportFiles(play) {
  const { settings, plugin } = play;
  const parent = element("div", { id: "export-controls" });
  const parameters = plugin.parameters.filter((one) => settings.isForExport(one));
  parameters.sort((one, other) => other.isInFolder - one.isInFolder);
  const refresh = () => controls.refresh({ showsAll: true });
  const controls = new Controls(parent, parameters, settings, { changed: refresh });
  refresh();
  const about =
    "The chosen variant runs once more, and is verified. Files go into the studio's folder.";
  askToSave({
    title: "Export",
    verb: "Write",
    body: [element("p", {}, about), parent],
    async save(replace) {
      if (!parameters.some(({ name, writes }) => writes && settings.isGiven(name))) {
        throw new Error("Type a name for the file.");
      }
      const fields = { ...play.fields({ forExport: true }), replace };
      const { written } = await play.jobs.atOnce(() => play.whileOpen(() => call("write", fields)));
      tell(written.length ? `Wrote ${written.join(", ")}` : "These settings write no file.");
    },
    cancel: () => call("cancel").catch(() => {}),
  });
}

// Calls saved(name, text) when it is done.
export function saveExperiment(play, saved) {
  const value = `${play.plugin.name}.yaml`;
  const input = element("input", { type: "text", id: "save-name", value, ariaLabel: "File name" });
  const about =
    "It runs the ticked variants with these settings. Add a sweep to it under Experiments.";
  askToSave({
    title: "Save as an experiment",
    verb: "Save",
    body: [element("p", {}, about), input],
    async save(replaces) {
      if (!input.value.trim()) throw new Error("Type a name for the file.");
      // Its paths would start from another folder.
      if (input.value.includes("/")) throw new Error("Type a name without a slash.");
      const name = withYamlEnding(input.value.trim());
      const { experiment } = await describe(play, `${name.replace(/\.\w+$/, "")}-points`);
      await upload(name, experiment, replaces ? "replace" : "refuse");
      tell(`Wrote ${name}`);
      saved(name, experiment);
    },
  });
}

// It stays on the page too, since a browser may keep the clipboard shut.
export async function copyCommand(play) {
  try {
    const { command } = await describe(play, `${play.plugin.name}-points`);
    tell(command);
    await navigator.clipboard.writeText(command).catch(() => {});
  } catch (error) {
    tell(error.message, true);
  }
}
