export type Point = { x: number; y: number };

const CELLS = 64;
const MOST_TOGETHER = 3;

/** The points with next to no others near them, on a grid over the range of all. */
export function loners(points: Point[]): Set<Point> {
  const along = (axis: "x" | "y"): ((point: Point) => number) => {
    const least = points.reduce((least, point) => Math.min(least, point[axis]), Infinity);
    const most = points.reduce((most, point) => Math.max(most, point[axis]), -Infinity);
    return (point) => Math.floor(((point[axis] - least) / (most - least || 1)) * CELLS);
  };
  const [column, row] = [along("x"), along("y")];
  // One column stays empty, so that the end of a row is no neighbour of the next row's start.
  const stride = CELLS + 2;
  const cellOf = (point: Point): number => row(point) * stride + column(point);
  const around = [-stride, 0, stride].flatMap((step) => [step - 1, step, step + 1]);

  const cells = new Map<number, Point[]>();
  for (const point of points) {
    const cell = cellOf(point);
    if (!cells.get(cell)?.push(point)) cells.set(cell, [point]);
  }
  const company = (cell: number): number =>
    around.reduce((sum, step) => sum + (cells.get(cell + step)?.length ?? 0), 0);
  return new Set([...cells].flatMap(([cell, inside]) => (company(cell) <= MOST_TOGETHER ? inside : [])));
}
