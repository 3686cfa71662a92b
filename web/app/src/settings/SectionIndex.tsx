import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import "./section-index.css";

interface Listed {
  id: string;
  title: string;
}

/** Links to the sections beside it. It reads them from the page, since some decide for themselves whether they show. */
export function SectionIndex(): ReactNode {
  const nav = useRef<HTMLElement>(null);
  const [sections, setSections] = useState<Listed[]>([]);

  useLayoutEffect(() => {
    const page = nav.current?.parentElement;
    if (!page) return undefined;
    const read = (): void => {
      const found = [...page.querySelectorAll(":scope > section")];
      setSections(found.map((section) => ({ id: section.id, title: section.getAttribute("aria-label") ?? "" })));
    };
    read();
    const changes = new MutationObserver(read);
    changes.observe(page, { childList: true });
    return () => changes.disconnect();
  }, []);

  return (
    <nav ref={nav} className="section-index" aria-label="Sections">
      <ul>
        {sections.map(({ id, title }) => (
          <li key={id}>
            {/* A bare fragment would be resolved against the document's base. */}
            <a href={`${location.pathname}${location.search}#${id}`}>{title}</a>
          </li>
        ))}
      </ul>
    </nav>
  );
}
