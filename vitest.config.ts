import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// The limits only catch hangs: no test asserts on time.
const limits = { testTimeout: 120_000, hookTimeout: 120_000, expect: { poll: { timeout: 60_000 } } };

// No test replaces a module, so the files share what is loaded, and the many virtual IDEs share compiled Python.
const shared = { isolate: false, restoreMocks: true, env: { PYTHONDONTWRITEBYTECODE: "" } };

export default defineConfig({
  test: {
    globalSetup: "tests/support/bundle.ts",
    // Most tests wait for a virtual IDE, so a small machine can run more of them than it has cores.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    projects: [
      { test: { name: "quick", include: ["tests/**/*.test.ts"], exclude: ["tests/heavy/**"], ...limits, ...shared } },
      { test: { name: "heavy", include: ["tests/heavy/**/*.test.ts"], ...limits, env: shared.env } },
    ],
  },
});
