// The editor of experiment files, and the state of the one that runs.
import { askToSave } from "./dialog.js";
import { byId, element, say, setText, sleep } from "./dom.js";
import { Results } from "./results.js";
import { withYamlEnding } from "./saving.js";
import { call, upload } from "./server.js";

function stateOf({ state, done = 0, planned, current, results }) {
  const count = planned ? `${done} of ${planned} case` : `${done} case`;
  const cases = (planned || done) === 1 ? count : `${count}s`;
  if (state === "running") return current ? `${cases} done. Running ${current}` : "Starting…";
  const word = { finished: "Finished", stopped: "Stopped", failed: "Failed" }[state];
  return results ? `${word} after ${cases}. The results are in ${results}.` : `${word}.`;
}

export class Experiments {
  sweep = { state: "idle", version: 0 };
  results = new Results(this.sweep, []);
  openedText = "";

  // Calls changed() when an experiment starts or ends, or the runner is back.
  constructor(changed) {
    this.changed = changed;
    const act = (action) => () => this.attempt(action);
    byId("experiment-list").onchange = act(() => this.choose());
    byId("run").onclick = act(() => this.run(false));
    byId("resume").onclick = act(() => this.run(true));
    byId("stop").onclick = act(() => call("stop"));
    byId("save-experiment").onclick = act(() => this.save());
    for (const select of [byId("chart-x"), byId("chart-y")]) {
      select.onchange = () => {
        select.dataset.chosen = select.value;
        this.results.draw();
      };
    }
  }

  get isRunning() {
    return this.sweep.state === "running";
  }

  get name() {
    return withYamlEnding(byId("experiment-name").value.trim() || "experiment");
  }

  get hasUnsavedText() {
    return byId("yaml").value !== this.openedText;
  }

  async attempt(action) {
    setText(byId("editor-note"), "");
    await action().catch((error) => setText(byId("editor-note"), error.message));
  }

  async listFiles() {
    const { all, experiments, shipped } = await call("files");
    byId("files").replaceChildren(...all.map((name) => new Option(name)));
    const group = (label, names, isShipped) =>
      element(
        "optgroup",
        { label },
        ...names.map((name) => new Option(name, JSON.stringify([name, isShipped]))),
      );
    byId("experiment-list").replaceChildren(
      new Option("Open an experiment…", ""),
      ...(experiments.length ? [group("In this folder", experiments, false)] : []),
      ...(shipped.length ? [group("Shipped with Assay", shipped, true)] : []),
    );
  }

  async choose() {
    const { value } = byId("experiment-list");
    byId("experiment-list").value = "";
    if (value && this.mayDropText()) await this.open(...JSON.parse(value));
  }

  // From the user's own disk.
  async load(file) {
    if (this.mayDropText()) await this.open(await upload(file.name, file, "number"), false);
  }

  mayDropText() {
    return !this.hasUnsavedText || confirm("Drop the changes that you have not saved?");
  }

  async open(name, isShipped) {
    this.edit(name, (await call("read", { name, isShipped })).text);
  }

  edit(name, text) {
    byId("experiment-name").value = name;
    byId("yaml").value = text;
    this.openedText = byId("yaml").value;
  }

  async save() {
    const [name, text] = [this.name, byId("yaml").value];
    const save = async (ifTaken) => {
      await upload(name, text, ifTaken);
      this.edit(name, text);
      setText(byId("editor-note"), `Wrote ${name}`);
      await this.listFiles();
    };
    await save("refuse").catch((refusal) => {
      if (refusal.kind !== "exists") throw refusal;
      const body = [element("p", {}, `${name} exists, with other contents.`)];
      askToSave({ title: "Replace the file?", verb: "Replace", body, save: () => save("replace") });
    });
  }

  async run(resume) {
    const quick = byId("quick").checked;
    await call("run", { name: this.name, text: byId("yaml").value, quick, resume });
    this.stopWaiting?.();
  }

  async update() {
    const wasLost = !byId("lost").hidden;
    const waits = !document.hidden;
    const news = await call("follow", { seen: this.sweep.version, waits });
    if (wasLost) this.changed();
    if (news.version === this.sweep.version) return;
    const wasRunning = this.isRunning;
    this.sweep = news;
    if (news.columns) {
      this.results = new Results(news, news.columns);
      this.results.draw();
    }
    this.refresh();
    if (!wasRunning || !this.isRunning) this.changed();
  }

  // For as long as the page is open, which also tells the runner so.
  async follow() {
    for (;;) {
      const isLive = await this.update().then(
        () => this.isRunning && !document.hidden,
        () => false,
      );
      await new Promise((wake) => {
        this.stopWaiting = wake;
        sleep(isLive ? 200 : 3000).then(wake);
      });
    }
  }

  refresh() {
    const { sweep, isRunning } = this;
    byId("run").disabled = byId("resume").disabled = isRunning;
    byId("stop").disabled = !isRunning;
    if (sweep.state === "idle") return;
    if (!byId("yaml").value) {
      this.edit(sweep.file, sweep.text);
      byId("quick").checked = sweep.quick;
    }
    setText(byId("sweep-title"), sweep.description || sweep.file);
    setText(byId("sweep-state"), stateOf(sweep));
    say(byId("sweep-problem"), sweep.message ?? "");
    const { done = 0, planned = 0 } = sweep;
    Object.assign(byId("sweep-progress"), { hidden: !planned, max: planned || 1, value: done });
    byId("notices").replaceChildren(
      ...(sweep.notices ?? []).map((text) => element("li", {}, text)),
    );
  }
}
