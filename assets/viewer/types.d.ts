// The types that modules share. `make lint` generates those in `Py` from `uncertainty/figures/scene/`.

type Viewer = import("./viewer.js").Viewer;
type MapPanel = import("./map.js").MapPanel;
type MapHeading = import("./map-heading.js").MapHeading;
type Surface = ReturnType<typeof import("./surface.js").surfaceOf>;
type Geometry = ReturnType<typeof import("./map-axes.js").geometryOf>;
type Axes = NonNullable<ReturnType<typeof import("./plots.js").axesOf>>;
type Theme = ReturnType<typeof import("./plots.js").themeOf>;
type Style = Py.Series["style"];
type Trace = Py.Curve & Style & { line?: Style; marker?: Style };
type Source<T> = Py.Key<T> | Py.Key<T>[] | null;
// A payload is told by the fields that it has, so it may be asked for those of any alternative.
type AllOf<T> = (T extends T ? (one: T) => void : never) extends (all: infer U) => void ? U : never;
type Content = { payload: Py.Map & Py.Missing & Py.Failure; layer: Py.Layer; classes: Py.Mark[] };
type Overlays = Pick<Py.ViewState, "probe" | "regions"> & {
  payloads: ({ name: string } & Py.Points & Py.Lines)[];
  marks: Py.Mark[];
};

declare const Plotly: Style;
declare var lastAddress: { turn: number } | undefined;
declare var viewerModule: Promise<
  typeof import("./connection.js") & { loadPlotly: () => Promise<Event> }
>;
