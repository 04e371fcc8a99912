import type { Theme } from "../shell/theme.ts";
import { clamp } from "./camera.ts";

/** Colours from shadow to full light, made once so that a frame builds no strings. */
export type Ramp = readonly string[];

/** A raised tile: its face, and the edge that shows below it. */
export interface Material {
  top: Ramp;
  side: Ramp;
}

export interface Palette {
  /** What shows between the tiles of a sphere, and of a grid. */
  core: string;
  plate: string;
  halo: string;
  open: Ramp;
  blank: Ramp;
  hidden: Material;
  flagged: Material;
  safe: Material;
  exploded: Material;
  /** The tile under a number that a proof uses. */
  lit: Ramp;
  /** For 1, 2, 3 and so on. The digit carries the meaning; the colour only speeds it up. */
  numbers: readonly string[];
  hover: string;
  neighbour: string;
}

export const INK = "#151936";
export const AMBER = "#ffc24d";
export const TEAL_ON_BLUE = "#5cf7e0";
const SHADES = 64;

export function shade(ramp: Ramp, light: number): string {
  return ramp[clamp(Math.round(light * (SHADES - 1)), 0, SHADES - 1)];
}

function ramp(stops: readonly number[], brightness = 1): Ramp {
  return Array.from({ length: SHADES }, (_, i) => {
    const along = (i / (SHADES - 1)) * (stops.length - 1);
    const stop = Math.min(Math.floor(along), stops.length - 2);
    const channels = [16, 8, 0].map((shift) => {
      const [from, to] = [(stops[stop] >> shift) & 255, (stops[stop + 1] >> shift) & 255];
      return Math.round((from + (to - from) * (along - stop)) * brightness);
    });
    return `rgb(${channels.join()})`;
  });
}

function material(...stops: number[]): Material {
  return { top: ramp(stops), side: ramp(stops, 0.74) };
}

const shared = {
  flagged: material(0xa05a1c, 0xd9862e, 0xf5ad3c, 0xffd470),
  safe: material(0x107a7a, 0x18a89c, 0x2ed3bd, 0x84f5dd),
  exploded: material(0x7c1030, 0xd42648, 0xff5566),
};

export const PALETTES: Record<Theme, Palette> = {
  dark: {
    ...shared,
    core: "#060815",
    plate: "#070a18",
    halo: "#5a6bff",
    open: ramp([0x141a36, 0x1e264a, 0x2f3a68]),
    blank: ramp([0x10152d, 0x171d3b, 0x212a4f]),
    hidden: material(0x2a2280, 0x3a30ac, 0x484ad6, 0x5c7af2, 0x8dbcff),
    lit: ramp([0xe6dcc0, 0xfffaea]),
    numbers: ["#86c5ff", "#63e6b0", "#ff9490", "#d0adff", "#ffcb6b", "#6be4f0", "#ffffff"],
    hover: "#ffffff",
    neighbour: "#35e0cb",
  },
  light: {
    ...shared,
    core: "#2b2c6e",
    plate: "#cfd0e6",
    halo: "#6c74d8",
    open: ramp([0xc6c5e0, 0xeceaf5, 0xfffdf9, 0xffffff]),
    blank: ramp([0xbbbbd9, 0xdfdeee, 0xeeecf3, 0xf6f4f7]),
    hidden: material(0x443bbd, 0x4f49d0, 0x5a63e8, 0x6f8df8, 0x9cc6ff),
    lit: ramp([0xf2d06e, 0xffe58a]),
    numbers: ["#1c5fd6", "#0a7a55", "#cf2d3f", "#5d2bb0", "#96500a", "#087585", "#151936"],
    hover: "#2b36b8",
    neighbour: "#00b5a3",
  },
};
