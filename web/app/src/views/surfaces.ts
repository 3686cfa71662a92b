import { SurfaceRegistry } from "./registry";

/** This tab's surfaces. */
export const surfaces = new SurfaceRegistry();
