import { ChevronLeft, ChevronRight, Download } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import { Dialog } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

interface LightboxProps {
  images: { name: string; url: string }[];
  first: number;
  onClose: () => void;
}

export default function Lightbox({ images, first, onClose }: LightboxProps): ReactNode {
  const [index, setIndex] = useState(first);
  const [actualSize, setActualSize] = useState(false);
  const image = images[index];
  if (!image) return null;

  const step = (by: number): void => setIndex((index + by + images.length) % images.length);
  // At its actual size, the arrows scroll the picture.
  const onKeyDown = ({ key }: KeyboardEvent): void => step(actualSize ? 0 : (STEPS[key] ?? 0));

  return (
    <Dialog title={image.name} kind="wide" onClose={onClose}>
      <div className="lightbox" onKeyDown={onKeyDown}>
        <button
          type="button"
          className="lightbox-picture"
          aria-label="Actual size"
          aria-pressed={actualSize}
          onClick={() => setActualSize(!actualSize)}
        >
          <img src={image.url} alt={image.name} />
        </button>
        <div className="lightbox-bar">
          {images.length > 1 && (
            <>
              <IconButton label="Previous image" icon={ChevronLeft} onClick={() => step(-1)} />
              <small role="status">
                {index + 1} of {images.length}
              </small>
              <IconButton label="Next image" icon={ChevronRight} onClick={() => step(1)} />
            </>
          )}
          <a className="button button-secondary button-sm" href={image.url} download={image.name}>
            <Download size={16} aria-hidden />
            Download
          </a>
        </div>
      </div>
    </Dialog>
  );
}
