const ENTITY = /&(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z][a-z\d]{1,31});/gi;

/** The browser knows every name. It is given only the entity, which can hold no markup. */
export function decodeEntities(text: string): string {
  return text.replace(ENTITY, (entity) => {
    const { body } = new DOMParser().parseFromString(`<body title="${entity}">`, "text/html");
    return body.title;
  });
}
