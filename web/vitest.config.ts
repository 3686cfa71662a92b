import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { include: ["{client,sdk,app,frames,extension}/{src,test}/**/*.test.{ts,tsx}"] },
});
