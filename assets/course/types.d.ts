// What `exports/course/site.py` puts into a lesson's page. `files` hold payloads by their keys.

declare namespace Course {
  // The scene has its probe at the first place, and the files have a payload for each.
  type Probes = { scene: Py.Scene; places: number[][]; files: string[] };
  type State = { say: string; scene: Py.Scene; keys: string[]; files: string[]; probes?: Probes };
  // The right choice, counted from 1, or the readings that count as right.
  type Answer = number | { low: number; high: number };
  type Lesson = { id: string; question: string; answer: Answer; plotly: string; states: State[] };
}
