// A panel for each title among a frame's layers.
import { CloudView } from "./cloud_view.js";
import { byId, element, setText } from "./dom.js";
import { ImageView } from "./image_view.js";

export class Stage {
  views = [];

  // `owner` is the PointEditor's.
  constructor(owner) {
    this.owner = owner;
  }

  // With a text instead of a picture.
  clear(text) {
    for (const view of this.views) view.surface.dispose();
    this.views = [];
    byId("stage").replaceChildren(element("p", {}, text));
    byId("stage").className = "";
    setText(byId("hint"), "");
  }

  // The picture no longer goes with the settings.
  fade() {
    byId("stage").classList.toggle("stale", this.views.length > 0);
  }

  // Resolves when they have been drawn.
  show(layers) {
    const titles = [...new Set(layers.map((layer) => layer.title))];
    const panels = titles.map((title) => layers.filter((layer) => layer.title === title));
    const kinds = panels.map((some) =>
      some.every((layer) => layer.kind === "points") ? CloudView : ImageView,
    );
    const suits = (view, index) => view instanceof kinds[index] && !view.surface.gl.isContextLost();
    if (kinds.length !== this.views.length || !this.views.every(suits)) {
      this.clear("");
      this.views = kinds.map((Kind, index) => new Kind(titles[index], this.owner));
      byId("stage").replaceChildren(...this.views.map((view) => view.surface.panel));
    }
    byId("stage").className = kinds.length > 2 ? "many" : "";
    const drawn = this.views.map((view, index) => {
      setText(view.surface.title, titles[index]);
      return view.show(panels[index]);
    });
    setText(byId("hint"), this.views.find((view) => view.hint)?.hint ?? "");
    return Promise.all(drawn);
  }
}
