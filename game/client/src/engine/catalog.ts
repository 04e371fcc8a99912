/** The games that exist. The twin of `game/catalog.py`; a test holds the two together. */

export type Site = "orb" | "quarry";

export interface Game {
  id: string;
  site: Site;
  /** The size as permalinks spell it. */
  size: string;
  label: string;
  cells: number;
  mines: number;
  hard: boolean;
  climbSteps: number;
  /** A board with less 3BV than this is too easy to rank. */
  bbbvFloor: number;
  grid: { width: number; height: number } | null;
}

function orb(
  size: string,
  label: string,
  cells: number,
  mines: number,
  climbSteps: number,
  bbbvFloor: number,
): Game[] {
  const shared = { site: "orb", size, label, cells, mines, bbbvFloor, grid: null } as const;
  return [
    { ...shared, id: `pure-${cells}-${mines}`, hard: false, climbSteps: 0 },
    { ...shared, id: `hard-${cells}-${mines}-${climbSteps}`, hard: true, climbSteps },
  ];
}

function quarry(
  label: string,
  width: number,
  height: number,
  mines: number,
  bbbvFloor: number,
): Game {
  return {
    id: `pure-${width}x${height}-${mines}`,
    site: "quarry",
    size: label.toLowerCase(),
    label,
    cells: width * height,
    mines,
    hard: false,
    climbSteps: 0,
    bbbvFloor,
    grid: { width, height },
  };
}

export const GAMES: readonly Game[] = [
  ...orb("s", "Small", 160, 28, 600, 14),
  ...orb("m", "Medium", 320, 62, 600, 46),
  ...orb("l", "Large", 600, 132, 500, 125),
  ...orb("x", "Huge", 1000, 250, 350, 265),
  quarry("Shallow", 9, 9, 10, 3),
  quarry("Seam", 12, 12, 22, 15),
  quarry("Deep", 16, 14, 40, 35),
  quarry("Expert", 30, 16, 99, 117),
];

export function findGame(site: string, id: string): Game | undefined {
  return GAMES.find((game) => game.site === site && game.id === id);
}

export function gameOfSize(site: Site, size: string, hard = false): Game | undefined {
  return GAMES.find((game) => game.site === site && game.size === size && game.hard === hard);
}

const SHORTEST_MS = { orb: 1000, quarry: 100 };
const LONGEST_MS = 86_400_000;

/** Whether a record with this time would count as a score. */
export function isPostableTime(game: Game, ms: number): boolean {
  return ms >= SHORTEST_MS[game.site] && ms <= LONGEST_MS;
}
