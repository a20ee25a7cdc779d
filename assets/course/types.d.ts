// What `exports/course/site.py` puts into a lesson's page. `files` hold payloads by their keys.

declare namespace Course {
  // The scene has its probe at the first place, and the files have a payload for each.
  type Probes = { scene: Py.Scene; places: number[][]; files: string[] };
  type State = { say: string; scene: Py.Scene; keys: string[]; files: string[]; probes?: Probes };
  type Lesson = { id: string; answer: number; plotly: string; states: State[] };
}
