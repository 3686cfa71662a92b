import { Check, Image } from "lucide-react";
import type { Token, Tokens } from "marked";
import { createElement, Fragment, type ReactNode } from "react";
import { decodeEntities } from "./entities";
import { Fence } from "./Fence";
import type { ChatToken } from "./lexer";
import { Maths } from "./Maths";
import { Table } from "./Table";

const LINK_SCHEMES = /^(https?|mailto):$/;
const INLINE_IMAGE = /^data:image\/(png|jpeg|gif|webp|avif);base64,/i;
/** Deeper than any real text, and well within what React and the browser can nest. */
const MAX_DEPTH = 40;

export function renderToken(token: ChatToken, depth = 0, inLink = false): ReactNode {
  if (depth > MAX_DEPTH) return token.raw;
  const render = (tokens: Token[], linked = inLink): ReactNode =>
    tokens.map((child, index) => <Fragment key={index}>{renderToken(child as ChatToken, depth + 1, linked)}</Fragment>);

  switch (token.type) {
    case "paragraph":
      return <p dir="auto">{render(token.tokens)}</p>;
    case "heading":
      // The page's own title is its one h1.
      return createElement(`h${Math.min(token.depth + 1, 6)}`, { dir: "auto" }, render(token.tokens));
    case "blockquote":
      return <blockquote>{render(token.tokens)}</blockquote>;
    case "list":
      return token.ordered ? <ol start={token.start || 0}>{render(token.items)}</ol> : <ul>{render(token.items)}</ul>;
    case "list_item":
      return <li className={token.task ? "markdown-task" : undefined}>{render(token.tokens)}</li>;
    case "checkbox":
      return (
        <span className="markdown-check" role="img" aria-label={token.checked ? "Done" : "Not done"}>
          {token.checked && <Check size={12} aria-hidden />}
        </span>
      );
    case "code":
      return <Fence token={token} />;
    case "math":
      return <Maths tex={token.text} display={token.display} />;
    case "table":
      return <Table table={token} render={render} />;
    case "hr":
      return <hr />;
    case "strong":
    case "em":
    case "del":
      return createElement(token.type, null, render(token.tokens));
    case "codespan":
      return <code>{token.text}</code>;
    // The lexer takes no other tag for HTML.
    case "html":
    case "br":
      return <br />;
    case "link":
      return inLink ? render(token.tokens) : renderLink(token, render(token.tokens, true));
    case "image":
      return renderImage(token, inLink);
    case "text":
      return token.tokens ? render(token.tokens) : decodeEntities(token.text);
    case "escape":
      return token.text;
    case "space":
    case "def":
      return null;
  }
}

/** Only an absolute address passes: a relative one would point into Sidelight itself. */
function safeUrl(href: string): URL | undefined {
  const address = decodeEntities(href);
  const url = URL.canParse(address) ? new URL(address) : undefined;
  return url && LINK_SCHEMES.test(url.protocol) ? url : undefined;
}

function renderLink({ href }: Tokens.Link, label: ReactNode): ReactNode {
  const url = safeUrl(href);
  if (!url) return label;
  return (
    <a href={url.href} title={url.href} target="_blank" rel="noreferrer">
      {label}
    </a>
  );
}

/** Fetching an address that a model chose could carry the conversation to it, so a remote image is only a link. */
function renderImage({ href, text }: Tokens.Image, inLink: boolean): ReactNode {
  const description = decodeEntities(text);
  if (INLINE_IMAGE.test(href)) return <img src={href} alt={description} />;
  const url = inLink ? undefined : safeUrl(href);
  const label = (
    <>
      <Image size={14} aria-hidden />
      <span>{description || "Image"}</span>
      {url && <small>{url.host}</small>}
    </>
  );
  if (!url) return <span className="markdown-image">{label}</span>;
  return (
    <a
      className="markdown-image"
      href={url.href}
      title={`Open the image at ${url.href}`}
      target="_blank"
      rel="noreferrer"
    >
      {label}
    </a>
  );
}
