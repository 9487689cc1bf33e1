/** The `count` steps after step `a` of one run are the same inputs as those after step `b` of another. */
export interface SharedSteps {
  a: number;
  b: number;
  count: number;
}
