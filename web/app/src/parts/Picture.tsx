import type { ImagePart } from "@sidelight/client";
import { Image, ImageOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import { LinkReference } from "./references";

/** Fetching an address that a model chose could carry the conversation to it, so a remote image is only a link. */
export function Picture({ image: { url, alt } }: { image: ImagePart }): ReactNode {
  const [broken, setBroken] = useState<string>();
  if (!/^data:image\//i.test(url)) return <LinkReference url={url} title={alt || "Image"} icon={Image} />;
  if (broken !== url)
    return <img className="rich-image" src={url} alt={alt || "Image"} onError={() => setBroken(url)} />;
  return (
    <p className="reference">
      <ImageOff size={14} aria-hidden />
      <bdi className="truncate">{alt || "Image"}</bdi> <small>The browser cannot show it</small>
    </p>
  );
}
