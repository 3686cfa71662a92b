export const SECTION_ID = "browsers";

export const BROWSER_SETTINGS = `settings#${SECTION_ID}`;
