import mermaid from "mermaid";
import { serve } from "./Background";

export interface DiagramRequest {
  source: string;
  isDark: boolean;
  /** Mermaid's names for the page's colours. */
  colours: Record<string, string>;
}

export interface Drawing {
  /** A `data:` address. Unlike a `blob:` one, it has no origin even if it is opened in a tab. */
  url: string;
  width: number;
  height: number;
  kind: string;
}

/** An image cannot use the page's font, and these have the widths that Mermaid measures with. */
const FONT = 'Arial, "Liberation Sans", Helvetica, sans-serif';

/** The hues of Sidelight's charts, in degrees. */
const HUES = [26, 214, 171, 268, 44, 337, 92, 196, 110, 0, 240, 300];

/** Quieter than Mermaid's own. */
function palette(isDark: boolean): Record<string, string | string[]> {
  const shades = (saturation: number, light: number, dark: number): string[] =>
    HUES.map((hue) => `hsl(${hue}, ${saturation}%, ${isDark ? dark : light}%)`);
  return {
    borderColorArray: shades(50, 58, 58),
    bkgColorArray: shades(isDark ? 18 : 60, 96, 15),
    ...Object.fromEntries(shades(70, 78, 74).map((colour, index) => [`cScale${index}`, colour])),
  };
}

serve(async ({ source, isDark, colours }: DiagramRequest): Promise<Drawing> => {
  const { svg, width, height, diagramType } = await mermaid.render("diagram", source, {
    placeholders: true,
    config: {
      securityLevel: "stricter",
      theme: isDark ? "redux-dark-color" : "redux-color",
      look: "classic",
      fontFamily: FONT,
      themeVariables: { ...colours, ...palette(isDark), pieOpacity: "1", fontFamily: FONT },
    },
  });
  // Or it would keep its own size in a larger box.
  const scalable = svg.replace(/^(<svg[^>]*)max-width:[^;"]*;?/, "$1");
  return { url: `data:image/svg+xml,${encodeURIComponent(scalable)}`, width, height, kind: diagramType };
});
